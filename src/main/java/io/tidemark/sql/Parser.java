package io.tidemark.sql;

import static io.tidemark.sql.SqlFunctions.words;

import io.tidemark.sql.Query.Body;
import io.tidemark.sql.Query.Cte;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns T-SQL into a tree, or throws {@link Refused} at the first fault of syntax. {@link Bounds}
 * has the limits. This class reads what SSMS puts around a query, and hands the query itself on.
 */
public final class Parser {
  /** These change no result of a query that a fact can follow. */
  private static final Set<String> HARMLESS_OPTIONS =
      words(
          """
          ANSI_NULL_DFLT_ON ANSI_PADDING ARITHABORT DEADLOCK_PRIORITY LOCK_TIMEOUT NOCOUNT
          STATISTICS TRANSACTION XACT_ABORT
          """);

  /** Options that a script may set only to these values, with which every fact is computed. */
  private static final Map<String, String> FIXED_OPTIONS =
      Map.of(
          "ANSI_NULLS", "ON",
          "ANSI_WARNINGS", "ON",
          "CONCAT_NULL_YIELDS_NULL", "ON",
          "DATEFORMAT", "MDY",
          "NUMERIC_ROUNDABORT", "OFF",
          "QUOTED_IDENTIFIER", "ON");

  private static final Set<String> AFTER_SET = words("; ( GO SELECT WITH");
  private static final Set<String> NOT_COMPARING = words("IS NOT THEN ELSE");

  private final Tokens in;
  private @Nullable Syntax database;

  /** The options that the script has set in a way that could change the query's result. */
  private final Map<String, SqlToken> otherOptions = new LinkedHashMap<>();

  private Session session;

  private int start;
  private int bodyStart;

  private int end;

  private Parser(String sql, Session session) {
    this.session = session;
    in = new Tokens(sql, false);
  }

  /** One SELECT statement, alone or in the script that SSMS writes for a query or a view. */
  public static Query query(String sql) {
    return query(sql, Session.UNSTATED);
  }

  /** The same, in a session that the script's own SET statements may change. */
  static Query query(String sql, Session session) {
    return new Parser(sql, session).script();
  }

  /**
   * A script's text with its hints blanked out, since a hint such as NOLOCK could read uncommitted
   * rows.
   *
   * @param start where the SELECT statement starts, with its WITH
   * @param bodyStart where it goes on after its CTEs
   */
  record Words(String text, int start, int bodyStart, int end) {}

  static Words wordsOf(String sql) {
    Parser parser = new Parser(sql, Session.UNSTATED);
    parser.script();
    return new Words(parser.in.withoutSkipped(), parser.start, parser.bodyStart, parser.end);
  }

  /** A value or a condition by itself, as in an entry of a {@code from} fact. */
  public static Syntax expression(String sql) {
    Tokens in = new Tokens(sql, true);
    Syntax expression = new ValueParser(in).expression();
    if (!in.atEnd()) {
      throw in.unexpected();
    }
    new Bounds().check(expression);
    return expression;
  }

  private Query script() {
    while (in.accept(";") || in.accept("GO") || use() || set()) {
      // Each of these has read its statement.
    }
    if (in.atEnd()) {
      throw new Refused(0, "There is no query here. Write a SELECT.");
    }
    requireSameMeaning();
    List<String> columns = view();
    if (in.at("WITH", "RECURSIVE") && !in.peek(2).is("AS") && !in.peek(2).is("(")) {
      throw in.refuse(Unsupported.RECURSION);
    }
    Session stated = session;
    start = in.peek().at();
    List<Cte> with = in.accept("WITH") ? in.list(this::cte) : List.of();
    bodyStart = in.peek().at();
    Body body = new SelectParser(in).outermost();
    end = in.peek(-1).at() + in.peek(-1).text().length();
    in.accept("WITH", "CHECK", "OPTION");
    in.skipGroup("OPTION", "(");
    end();
    Bounds bounds = new Bounds();
    with.forEach(bounds::check);
    bounds.check(body);
    return new Query(database, stated, columns, with, body);
  }

  private boolean use() {
    if (!in.accept("USE")) {
      return false;
    }
    int at = in.peek().at();
    database = Syntax.of(Syntax.Kind.NAME, in.name()).placed(at);
    return true;
  }

  private boolean set() {
    if (!in.accept("SET")) {
      return false;
    }
    if (in.accept("LANGUAGE")) {
      SqlToken name = in.next();
      try {
        session =
            Session.in(
                    Language.named(
                        name.kind() == SqlToken.Kind.STRING ? name.string() : name.unquoted()))
                .inZone(session.zone());
      } catch (IllegalArgumentException e) {
        throw new Refused(name.at(), String.valueOf(e.getMessage()));
      }
      return true;
    } else if (in.accept("DATEFIRST")) {
      if (!in.peek().text().matches("[1-7]")) {
        throw in.refuse("DATEFIRST takes a number from 1, for Monday, to 7. Write one.");
      }
      session = new Session(session.language(), Integer.parseInt(in.next().text()), session.zone());
      return true;
    }
    List<SqlToken> options = in.list(in::next);
    String value = "";
    while (!in.atEnd() && !in.peek().isAny(AFTER_SET) && !in.peek().isAny(Keywords.STATEMENTS)) {
      value = in.next().upper();
    }
    for (SqlToken option : options) {
      if (option.isAny(HARMLESS_OPTIONS) || value.equals(FIXED_OPTIONS.get(option.upper()))) {
        otherOptions.remove(option.upper());
      } else {
        otherOptions.put(option.upper(), option);
      }
    }
    return true;
  }

  /**
   * Refuses an option only if the query could depend on it. SSMS scripts the options that a view
   * was created with, and most of them do not matter.
   */
  private void requireSameMeaning() {
    for (SqlToken option : otherOptions.values()) {
      for (int i = 0; !in.peek(i).text().isEmpty() && !in.peek(i).is("EXEC"); i++) {
        SqlToken token = in.peek(i);
        if (option.is("ANSI_NULLS")) {
          if (token.is("NULL") && !in.peek(i - 1).isAny(NOT_COMPARING)) {
            throw meaningChanges(option, "Test for NULL with IS NULL, and remove this SET.");
          }
        } else if (option.is("QUOTED_IDENTIFIER")) {
          if (token.text().startsWith("\"")) {
            throw meaningChanges(option, "Put text in single quotes, and not in double quotes.");
          }
        } else if (option.kind() == SqlToken.Kind.STRAY) {
          throw new Refused(option.at(), SqlToken.explain(option.text().codePointAt(0)));
        } else {
          throw meaningChanges(option, "Make the query right without it, and remove it.");
        }
      }
    }
  }

  private static Refused meaningChanges(SqlToken option, String advice) {
    return new Refused(
        option.at(),
        "This SET %s can change the query's result, and a fact is computed without it. %s"
            .formatted(option.upper(), advice));
  }

  /** Reads the head of a view's definition, if there is one, and returns its column list. */
  private List<String> view() {
    if (!(in.accept("CREATE", "VIEW")
        || in.accept("ALTER", "VIEW")
        || in.accept("CREATE", "OR", "ALTER", "VIEW"))) {
      return List.of();
    }
    in.dottedName();
    List<String> columns = in.columns();
    if (in.accept("WITH")) {
      in.list(in::name);
    }
    in.expect("AS");
    return columns;
  }

  private Cte cte() {
    Place place = in.place();
    String name = in.name();
    List<String> columns = in.columns();
    in.expect("AS");
    return new Cte(name, columns, in.parenthesized(new SelectParser(in)::body), place);
  }

  private void end() {
    SqlToken first = in.peek();
    while (in.accept(";") || in.accept("GO") || set() || property()) {
      // Each of these has read its statement.
    }
    if (!in.atEnd()) {
      throw in.peek().equals(first) && !in.at("SELECT")
          ? in.unexpected()
          : new Refused(first.at(), Unsupported.ONE_SELECT);
    }
  }

  /** SSMS keeps a view's description and its designer's diagram in extended properties. */
  private boolean property() {
    if (!in.accept("EXEC", "sys", ".", "sp_addextendedproperty")
        && !in.accept("EXEC", "sp_addextendedproperty")) {
      return false;
    }
    do {
      if (in.accept("@")) {
        in.next();
        in.expect("=");
      }
      in.next();
    } while (in.accept(","));
    return true;
  }
}
