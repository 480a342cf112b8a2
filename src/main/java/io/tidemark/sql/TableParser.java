package io.tidemark.sql;

import static io.tidemark.sql.SqlFunctions.words;
import static java.util.Objects.requireNonNull;

import io.tidemark.model.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the columns and constraints of a table. */
final class TableParser {
  private static final Set<String> CONSTRAINTS =
      words("CONSTRAINT PRIMARY UNIQUE FOREIGN CHECK DEFAULT INDEX");
  private static final Set<String> IGNORED = words("ROWGUIDCOL SPARSE FILESTREAM PERSISTED");
  private static final Set<String> CLUSTERING = words("CLUSTERED NONCLUSTERED");

  private final Tokens in;
  private final List<Step.Part> parts = new ArrayList<>();

  TableParser(Tokens in) {
    this.in = in;
  }

  List<Step.Part> parts() {
    do {
      if (in.peek().isAny(CONSTRAINTS)) {
        constraint(List.of());
      } else if (!in.at(")")) {
        column();
      }
    } while (in.accept(","));
    return parts;
  }

  private void column() {
    String name = in.name();
    int place = parts.size();
    Step.Type type = in.accept("AS") ? null : type();
    Syntax formula = type == null ? expression(new ValueParser(in).expression()) : null;
    String collation = null;
    Boolean nullable = null;
    Step.Identity identity = null;
    while (!in.atEnd() && !in.at(",") && !in.at(")")) {
      if (in.accept("COLLATE")) {
        collation = in.next().unquoted();
      } else if (in.accept("IDENTITY")) {
        identity = in.at("(") ? in.parenthesized(this::identity) : new Step.Identity(1, 1);
      } else if (in.at("NULL") || in.at("NOT", "NULL")) {
        nullable = !in.accept("NOT") && in.at("NULL");
        in.expect("NULL");
      } else if (in.peek().isAny(CONSTRAINTS) || in.at("REFERENCES")) {
        constraint(List.of(name));
      } else if (in.skipGroup("MASKED", "WITH", "(")) {
        parts.add(new Step.LeftOutPart("mask", name));
      } else if (!in.acceptAny(IGNORED) && !in.accept("NOT", "FOR", "REPLICATION")) {
        throw in.refuse("The sandbox has no column with " + in.peek().text() + ". Remove that.");
      }
    }
    parts.add(
        place,
        type == null
            ? new Step.Computed(name, requireNonNull(formula))
            : new Step.Column(name, type, collation, nullable, identity));
  }

  private Step.Identity identity() {
    long first = wholeNumber();
    in.expect(",");
    return new Step.Identity(first, wholeNumber());
  }

  private long wholeNumber() {
    String sign = in.accept("-") ? "-" : "";
    if (!in.peek().text().matches("\\d{1,18}")) {
      throw in.missing("A whole number", "");
    }
    return Long.parseLong(sign + in.next().text());
  }

  Step.Type type() {
    if (!in.peek().isName()) {
      throw in.missing("A type", "");
    }
    List<SqlToken> typed = in.dottedName();
    String name = typed.get(typed.size() - 1).unquoted().toLowerCase(Locale.ROOT);
    in.accept("PRECISION");
    List<Integer> sizes =
        in.at("(")
            ? in.parenthesized(
                () ->
                    in.list(
                        () ->
                            in.accept("MAX")
                                ? 0
                                : (int) Math.min(wholeNumber(), Integer.MAX_VALUE)))
            : List.of();
    return new Step.Type(name, sizes);
  }

  /**
   * {@code own} has the column in whose definition the constraint stands, and is empty for one of
   * the table.
   */
  private void constraint(List<String> own) {
    String name = in.accept("CONSTRAINT") ? in.name() : "";
    if (in.accept("PRIMARY", "KEY") || in.accept("UNIQUE")) {
      boolean primary = in.peek(-1).is("KEY");
      in.acceptAny(CLUSTERING);
      parts.add(new Step.Key(name, primary, in.at("(") ? keyColumns() : own));
      skipStorage();
    } else if (in.accept("FOREIGN", "KEY") || in.at("REFERENCES")) {
      foreignKey(name, in.at("(") ? in.columns() : own);
    } else if (in.accept("DEFAULT")) {
      Syntax value = defaultValue();
      String column = in.accept("FOR") || own.isEmpty() ? in.name() : own.get(0);
      parts.add(new Step.Default(name, column, value, in.accept("WITH", "VALUES")));
    } else if (in.accept("INDEX")) {
      parts.add(new Step.LeftOutPart("index", in.name()));
      in.acceptAny(CLUSTERING);
      in.skipGroup("(");
      skipStorage();
    } else {
      in.expect("CHECK");
      in.accept("NOT", "FOR", "REPLICATION");
      in.skipGroup("(");
      parts.add(new Step.LeftOutPart("check", name));
    }
  }

  private @Nullable Syntax defaultValue() {
    if (in.at("(", "NEXT", "VALUE")) {
      in.skipGroup("(");
      return null;
    }
    boolean negative = in.accept("-");
    Syntax value = expression(new ValueParser(in).operand());
    return negative ? ShortForms.minus(value) : value;
  }

  List<String> keyColumns() {
    return in.parenthesized(
        () ->
            in.list(
                () -> {
                  String column = in.name();
                  in.acceptAny(Set.of("ASC", "DESC"));
                  return column;
                }));
  }

  private void skipStorage() {
    in.skipGroup("WITH", "(");
    if (in.accept("WITH", "FILLFACTOR", "=") || in.accept("ON")) {
      in.next();
      in.skipGroup("(");
    }
    if (in.accept("ON")) {
      in.next();
    }
  }

  private void foreignKey(String name, List<String> columns) {
    in.expect("REFERENCES");
    TableName parent = ChangeParser.table(in);
    List<String> parentColumns = in.columns();
    StringBuilder actions = new StringBuilder();
    while (in.accept("ON", "DELETE") || in.accept("ON", "UPDATE")) {
      String event = in.peek(-1).upper();
      String action =
          Stream.of("CASCADE", "NO ACTION", "SET NULL", "SET DEFAULT")
              .filter(each -> in.accept(each.split(" ")))
              .findFirst()
              .orElseThrow(() -> in.missing("CASCADE, NO ACTION, SET NULL or SET DEFAULT", ""));
      actions.append(" ON ").append(event).append(' ').append(action);
    }
    in.accept("NOT", "FOR", "REPLICATION");
    parts.add(new Step.ForeignKey(name, columns, parent, parentColumns, actions.toString()));
  }

  private static Syntax expression(Syntax value) {
    new Bounds().check(value);
    return value;
  }
}
