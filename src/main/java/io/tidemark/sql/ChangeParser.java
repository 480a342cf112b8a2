package io.tidemark.sql;

import io.tidemark.model.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads an INSERT, UPDATE, DELETE or TRUNCATE of one table. */
final class ChangeParser {
  private final String text;
  private final Tokens in;
  private final ValueParser values;

  ChangeParser(String text) {
    this.text = text;
    this.in = new Tokens(text, false);
    this.values = new ValueParser(in);
  }

  Step read() {
    Step step;
    if (in.accept("INSERT")) {
      in.accept("INTO");
      step = insert(table(in));
    } else if (in.accept("UPDATE")) {
      step = update(table(in));
    } else if (in.accept("TRUNCATE", "TABLE")) {
      step = new Step.Truncate(table(in));
    } else {
      in.expect("DELETE");
      in.accept("FROM");
      step = new Step.Delete(table(in), where());
    }
    if (!in.atEnd()) {
      throw in.at("FROM") || in.at("OUTPUT")
          ? in.refuse(
              "The sandbox changes one table at a time, by its own columns. Remove "
                  + in.peek().upper()
                  + ".")
          : in.unexpected();
    }
    return step;
  }

  /** Reads a table's name and any hints. The script has only one database. */
  static TableName table(Tokens in) {
    if (!in.peek().isName()) {
      throw in.at("#") || in.at("@")
          ? in.refuse("The sandbox has no temporary tables or table variables. Use a plain table.")
          : in.missing("A table", "");
    }
    List<String> parts = in.dottedName().stream().map(Tokens::checked).toList();
    in.skipGroup("WITH", "(");
    int last = parts.size() - 1;
    return new TableName(last == 0 ? "dbo" : parts.get(last - 1), parts.get(last));
  }

  private Step insert(TableName table) {
    List<String> columns = in.atSubquery() ? List.of() : in.columns();
    if (in.accept("VALUES")) {
      return new Step.Insert(
          table, columns, in.list(() -> in.parenthesized(() -> in.list(this::value))));
    }
    String query = text.substring(in.peek().at());
    new SelectParser(in).outermost();
    return new Step.InsertQuery(table, columns, query);
  }

  private Step update(TableName table) {
    in.expect("SET");
    Map<String, Syntax> assigned = new LinkedHashMap<>();
    do {
      Syntax column = values.operand();
      String operator = in.at("=") ? "" : in.next().text();
      in.expect("=");
      assigned.put(
          column.text(),
          operator.isEmpty()
              ? value()
              : Syntax.of(Syntax.Kind.ARITHMETIC, operator, column, value()));
    } while (in.accept(","));
    return new Step.Update(table, assigned, where());
  }

  private @Nullable Syntax where() {
    return in.accept("WHERE") ? checked(values.expression()) : null;
  }

  private Syntax value() {
    return in.accept("DEFAULT")
        ? Syntax.of(Syntax.Kind.KEYWORD, "DEFAULT")
        : checked(values.expression());
  }

  private static Syntax checked(Syntax value) {
    new Bounds().check(value);
    if (value.contains(Syntax.Kind.SUBQUERY)) {
      throw new Refused(
          value.at(),
          "The sandbox takes a subquery only in INSERT ... SELECT. Write its values here.");
    }
    return value;
  }
}
