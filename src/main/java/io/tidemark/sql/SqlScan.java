package io.tidemark.sql;

import static io.tidemark.sql.SqlFunctions.words;

import io.tidemark.sql.SqlToken.Kind;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * One pass over an expression, which finds its columns and refuses what is not scalar SQL over one
 * row. It knows only that values and operators take turns, which is what tells the column {@code
 * Date} from the type. Precedence and types are left to the database.
 */
public final class SqlScan {
  private static final int MAX_DEPTH = 100;
  private static final SqlToken END = new SqlToken(Kind.SYMBOL, "", false, 0);

  private static final Set<String> QUERY =
      words("SELECT EXISTS VALUES TABLE UNION INTERSECT EXCEPT");
  private static final Set<String> CONSTANTS = words("NULL TRUE FALSE");
  private static final Set<String> PREFIXES = words("+ - ~ NOT CASE WHEN");
  private static final Set<String> SIGNS = words("+ - * / % = < > ! ~ ^ & | #");
  private static final Set<String> INFIXES = words("AND OR IN LIKE BETWEEN ESCAPE WHEN THEN ELSE");
  private static final Set<String> BETWEEN_ARGUMENTS = words(", FROM FOR PLACING");
  private static final Set<String> TRIM_SIDES = words("BOTH LEADING TRAILING");
  private static final Set<String> TYPED_LITERALS =
      words("DATE TIME TIMESTAMP TIMESTAMPTZ INTERVAL NUMERIC");
  private static final Set<String> INTERVAL_FIELDS = words("YEAR MONTH DAY HOUR MINUTE SECOND TO");
  private static final Set<String> TYPE_TAILS = words("PRECISION VARYING CHAR CHARACTER");

  private final List<SqlToken> tokens;
  private final BitSet columns = new BitSet();
  private int at;
  private int depth;
  private int openCases;

  /** Throws IllegalArgumentException, with the cause and the fix, for what is not allowed. */
  SqlScan(String sql) {
    tokens = SqlToken.split(sql, false);
    if (tokens.stream().anyMatch(token -> token.isAny(QUERY))) {
      throw refuse(
          "A subquery is not allowed, because its result can change while the row does not. Use"
              + " `join` for a parent table's columns. A column named like a keyword goes in"
              + " brackets.");
    }
    requireBalance();
    values("");
    if (at < tokens.size()) {
      throw unexpected(peek(0));
    }
    if (openCases != 0) {
      throw refuse("CASE and END do not pair up. Close each CASE with one END.");
    }
  }

  List<SqlToken> tokens() {
    return tokens;
  }

  boolean isColumn(int index) {
    return columns.get(index);
  }

  private void requireBalance() {
    int open = 0;
    for (SqlToken token : tokens) {
      open += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (open < 0) {
        throw refuse("A ) closes nothing. Remove it, or add its (.");
      }
    }
    if (open > 0) {
      throw refuse("A ( is never closed. Add its ).");
    }
  }

  /**
   * Reads values and operators, and counts the arguments. Outside a call, the function is empty.
   */
  private int values(String function) {
    int arguments = 1;
    do {
      value();
      suffixes(function);
      arguments += peek(0).is(",") ? 1 : 0;
    } while (operator());
    return arguments;
  }

  private void value() {
    while (peek(0).isAny(PREFIXES)) {
      openCases += next().is("CASE") ? 1 : 0;
    }
    SqlToken token = next();
    if (token.is("(")) {
      arguments("");
    } else if (token.isName() && !token.isAny(CONSTANTS)) {
      named(token);
    } else if (token.kind() == Kind.SYMBOL) {
      throw missingValue(token);
    }
  }

  private void named(SqlToken name) {
    if (name.isAny(INFIXES) || name.is("END") || name.is("AS") || name.is("FROM")) {
      throw missingValue(name);
    } else if (peek(0).is(".")) {
      throw qualified(name);
    } else if (accept("(")) {
      SqlFunctions.requireAllowed(name);
      arguments(name.upper());
    } else if (name.isAny(SqlFunctions.CHANGING_KEYWORDS)) {
      throw refuse(
          SqlFunctions.changes(name.upper()) + " For a column, write [" + name.text() + "].");
    } else if (name.is("NEXT") && accept("VALUE", "FOR")) {
      throw refuse(SqlFunctions.changes("A sequence"));
    } else if (name.isAny(TYPED_LITERALS) && (zoneClause() || peek(0).kind() == Kind.STRING)) {
      value();
      if (name.is("INTERVAL")) {
        skipAll(INTERVAL_FIELDS);
      }
    } else {
      columns.set(at - 1);
    }
  }

  /** Reads from after a ( to after its ). */
  private void arguments(String function) {
    if (++depth > MAX_DEPTH) {
      throw refuse("Parentheses nest more than " + MAX_DEPTH + " deep. Simplify the expression.");
    }
    if (function.endsWith("CONVERT")) {
      type();
      expect(",");
    } else if (SqlFunctions.DATEPART_FIRST.contains(function)) {
      SqlFunctions.requireFixedDatepart(function, next());
      expect(function.equals("EXTRACT") ? "FROM" : ",");
    } else if (function.equals("TRIM") && peek(0).isAny(TRIM_SIDES) && !peek(1).is(")")) {
      next();
      accept("FROM");
    }
    SqlToken first = peek(0);
    int count = function.isEmpty() || !first.is(")") ? values(function) : 0;
    if (function.equals("FORMAT")) {
      SqlFunctions.requireCulture(first, count);
    }
    expect(")");
    depth--;
  }

  /** Reads what may follow a value and leaves it a value. */
  private void suffixes(String function) {
    while (true) {
      if (accept("::") || (function.endsWith("CAST") && accept("AS"))) {
        type();
      } else if (accept("COLLATE")) {
        name();
      } else if (accept("END")) {
        openCases--;
      } else if (!(accept("ISNULL")
          || accept("NOTNULL")
          || accept("IS", "UNKNOWN")
          || accept("IS", "NOT", "UNKNOWN"))) {
        return;
      }
    }
  }

  /** Reads what calls for another value, if that comes next. */
  private boolean operator() {
    if (peek(0).isAny(SIGNS)) {
      // Operators such as <= and ->> are runs of signs, and a sign before a value is as good here.
      skipAll(SIGNS);
      return true;
    }
    if (accept("IS")) {
      accept("NOT");
      return accept("DISTINCT", "FROM") || peek(0).isAny(CONSTANTS) || expect("NULL");
    }
    boolean negated = accept("NOT");
    if (peek(0).isAny(INFIXES) || (depth > 0 && peek(0).isAny(BETWEEN_ARGUMENTS))) {
      next();
      return true;
    }
    return accept("ILIKE")
        || accept("SIMILAR", "TO")
        || accept("AT", "TIME", "ZONE")
        || (negated && expect("IN"));
  }

  private void type() {
    name();
    skipAll(TYPE_TAILS);
    if (accept("(")) {
      while (peek(0).kind() == Kind.NUMBER || peek(0).is(",") || peek(0).is("MAX")) {
        next();
      }
      expect(")");
    }
    zoneClause();
  }

  private boolean zoneClause() {
    return accept("WITH", "TIME", "ZONE") || accept("WITHOUT", "TIME", "ZONE");
  }

  private void name() {
    SqlToken token = next();
    if (!token.isName()) {
      throw missingValue(token);
    }
  }

  private SqlToken peek(int ahead) {
    return at + ahead < tokens.size() ? tokens.get(at + ahead) : END;
  }

  private SqlToken next() {
    SqlToken token = peek(0);
    at++;
    return token;
  }

  private void skipAll(Set<String> keywords) {
    while (peek(0).isAny(keywords)) {
      at++;
    }
  }

  private boolean accept(String... keywords) {
    for (int i = 0; i < keywords.length; i++) {
      if (!peek(i).is(keywords[i])) {
        return false;
      }
    }
    at += keywords.length;
    return true;
  }

  private boolean expect(String keyword) {
    if (accept(keyword)) {
      return true;
    }
    throw keyword.equals(")")
        ? unexpected(peek(0))
        : refuse("`" + keyword + "` is missing " + before(peek(0)) + ". Add it.");
  }

  private IllegalArgumentException qualified(SqlToken first) {
    StringBuilder name = new StringBuilder(first.text());
    while (accept(".")) {
      name.append('.').append(peek(0).isName() ? next().text() : "");
    }
    return refuse(
        peek(0).is("(")
            ? SqlFunctions.userDefined(name.toString())
            : qualifiedColumn(name.toString()));
  }

  public static String qualifiedColumn(String name) {
    return name
        + " is a qualified name. An expression sees only its own table's columns, so write the"
        + " column alone; a parent's columns go under its `join` entry.";
  }

  private static IllegalArgumentException unexpected(SqlToken token) {
    return switch (token.upper()) {
      case "OVER", "WITHIN", "FILTER" -> SqlFunctions.overManyRows(token.upper());
      case "AS" -> refuse("AS cannot name a column here. Write `Name: expression`.");
      case "," -> refuse("A comma separates two expressions. Give each an entry of its own.");
      default ->
          refuse(
              "An operator is missing "
                  + before(token)
                  + ". Add it, or put a name that has spaces in brackets, like [Order Date].");
    };
  }

  private static IllegalArgumentException missingValue(SqlToken token) {
    return refuse(
        "A value is missing "
            + before(token)
            + ". Add it. A column named like a keyword goes in brackets.");
  }

  private static String before(SqlToken token) {
    return token.equals(END) ? "at the end" : "before `" + token.text() + "`";
  }

  private static IllegalArgumentException refuse(String message) {
    return new IllegalArgumentException(message);
  }
}
