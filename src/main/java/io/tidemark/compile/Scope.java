package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.sql.Names;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Syntax;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The tables of a FROM clause, with what each of their columns stands for. */
record Scope(List<Entry> entries) {
  /**
   * One table of the clause.
   *
   * @param title what messages call it
   * @param schema empty unless it is a table or a view
   * @param at its place in the query, which keeps two entries from being equal
   * @param columns empty if the table has been refused. Any name might then be its column.
   */
  record Entry(String alias, String schema, String title, int at, List<Column> columns) {
    boolean isCalled(Syntax table) {
      return alias.equalsIgnoreCase(table.text())
          && table.args().stream().allMatch(named -> schema.equalsIgnoreCase(named.text()));
    }
  }

  record Column(String name, Expr value) {}

  static final Scope EMPTY = new Scope(List.of());

  static Scope of(SourceSchema.Table table, int use, String alias, String title, int at) {
    List<Column> columns =
        table.columns().stream()
            .map(
                each ->
                    new Column(
                        each.name(),
                        Expr.of(Op.COLUMN, each.name()).typed(each.type()).onInput(use)))
            .toList();
    return new Scope(List.of(new Entry(alias, table.name().schema(), title, at, columns)));
  }

  static Scope of(String alias, String schema, int at, List<Column> columns) {
    return new Scope(List.of(new Entry(alias, schema, alias, at, columns)));
  }

  /** Whether the name is meant for one of these tables, and not for one of a query around it. */
  boolean claims(Syntax name) {
    return name.args().isEmpty()
        ? isPartlyRefused() || !having(name, entries).isEmpty()
        : entries.stream().anyMatch(entry -> entry.isCalled(name.arg(0)));
  }

  List<Column> columns() {
    return entries.stream().flatMap(entry -> entry.columns().stream()).toList();
  }

  /** With the same names for other values. */
  Scope mapValues(UnaryOperator<Expr> change) {
    return new Scope(
        entries.stream()
            .map(
                entry ->
                    new Entry(
                        entry.alias(),
                        entry.schema(),
                        entry.title(),
                        entry.at(),
                        entry.columns().stream()
                            .map(each -> new Column(each.name(), change.apply(each.value())))
                            .toList()))
            .toList());
  }

  boolean isPartlyRefused() {
    return entries.stream().anyMatch(entry -> entry.columns().isEmpty());
  }

  Scope and(Scope other) {
    for (Entry entry : other.entries) {
      if (entries.stream().anyMatch(own -> own.alias().equalsIgnoreCase(entry.alias()))) {
        throw new Refused(
            entry.at(),
            "Two tables are called " + entry.alias() + ". Give each an alias of its own.");
      }
    }
    return new Scope(Stream.concat(entries.stream(), other.entries.stream()).toList());
  }

  Expr resolve(Syntax name) {
    List<Column> found = ownerOf(name).map(owner -> matching(owner, name)).orElse(List.of());
    // A case-sensitive database can have both spellings.
    return found.stream()
        .filter(column -> column.name().equals(name.text()))
        .findFirst()
        .or(() -> found.stream().findFirst())
        .map(column -> column.value().placed(name.at()))
        .orElse(Compilation.REFUSED);
  }

  /** The table that has the column. Empty if that may be a table that has been refused. */
  Optional<Entry> ownerOf(Syntax name) {
    List<Entry> candidates = tablesOf(name);
    if (candidates.isEmpty()) {
      throw new Refused(
          name.at(),
          "There is no table here to have the column %s. Add FROM.".formatted(name.text()));
    }
    List<Entry> owners = having(name, candidates);
    if (owners.size() > 1) {
      throw new Refused(
          name.at(),
          "%s is a column of both %s and %s. Say which, as in %2$s.%1$s."
              .formatted(name.text(), owners.get(0).alias(), owners.get(1).alias()));
    }
    if (owners.isEmpty() && !new Scope(candidates).isPartlyRefused()) {
      throw new Refused(
          name.at(),
          "There is no column %s in %s. %s"
              .formatted(
                  name.text(),
                  String.join(", ", candidates.stream().map(Entry::title).toList()),
                  advice(name, candidates)));
    }
    return owners.stream().findFirst();
  }

  private String advice(Syntax name, List<Entry> searched) {
    List<String> known =
        searched.stream().flatMap(entry -> entry.columns().stream()).map(Column::name).toList();
    return having(name, entries).stream()
        .findFirst()
        .map(
            other ->
                "%s is a column of %s. With `join`, use it in that table's own entry. One expression can use several tables in a `query`."
                    .formatted(name.text(), other.title()))
        .or(() -> Names.suggest(name.text(), known).map(near -> "Did you mean " + near + "?"))
        .orElse(
            "The columns are %s. An alias that the fact gives a column cannot be used here, and text goes in single quotes."
                .formatted(String.join(", ", known)));
  }

  /** The table that a name or a star is qualified by, or else all. */
  List<Entry> tablesOf(Syntax name) {
    if (name.args().isEmpty()) {
      return entries;
    }
    String alias = name.arg(0).text();
    List<Entry> found =
        entries.stream().filter(entry -> entry.alias().equalsIgnoreCase(alias)).toList();
    if (found.isEmpty()) {
      throw new Refused(
          name.at(),
          "No table is called %s here. Use one of %s."
              .formatted(alias, String.join(", ", entries.stream().map(Entry::alias).toList())));
    }
    return found;
  }

  private static List<Entry> having(Syntax name, List<Entry> candidates) {
    return candidates.stream().filter(entry -> !matching(entry, name).isEmpty()).toList();
  }

  private static List<Column> matching(Entry entry, Syntax name) {
    return entry.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(name.text()))
        .toList();
  }
}
