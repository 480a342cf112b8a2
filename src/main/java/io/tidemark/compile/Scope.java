package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.sql.Names;
import io.tidemark.sql.Refused;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The tables of a FROM clause, with what each of their columns stands for. */
record Scope(List<Entry> entries) {
  /** Its place in the query tells it from any other. */
  record Entry(String alias, int at, List<Column> columns) {}

  record Column(String name, Expr value) {}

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

  Scope mapValues(UnaryOperator<Expr> change) {
    return new Scope(
        entries.stream()
            .map(
                entry ->
                    new Entry(
                        entry.alias(),
                        entry.at(),
                        entry.columns().stream()
                            .map(column -> new Column(column.name(), change.apply(column.value())))
                            .toList()))
            .toList());
  }

  Expr resolve(Expr name) {
    List<Column> found = matching(ownerOf(name), name);
    // A case-sensitive database can have both spellings.
    return found.stream()
        .filter(column -> column.name().equals(name.text()))
        .findFirst()
        .orElse(found.get(0))
        .value();
  }

  Entry ownerOf(Expr name) {
    List<Entry> candidates = called(name.args().isEmpty() ? "" : name.arg(0).text(), name.at());
    List<Entry> owners =
        candidates.stream().filter(entry -> !matching(entry, name).isEmpty()).toList();
    if (owners.size() > 1) {
      throw new Refused(
          name.at(),
          "%s is a column of both %s and %s. Say which, as in %2$s.%1$s."
              .formatted(name.text(), owners.get(0).alias(), owners.get(1).alias()));
    }
    if (owners.isEmpty()) {
      List<String> known =
          candidates.stream().flatMap(entry -> entry.columns().stream()).map(Column::name).toList();
      throw new Refused(
          name.at(),
          "There is no column %s in %s. %s"
              .formatted(
                  name.text(),
                  aliases(candidates),
                  Names.suggest(name.text(), known)
                      .map(nearest -> "Did you mean " + nearest + "?")
                      .orElse(
                          "An alias of the select list cannot be used here, and text goes in single"
                              + " quotes.")));
    }
    return owners.get(0);
  }

  /** The table with this alias, or all for an empty one. */
  List<Entry> called(String alias, int at) {
    List<Entry> found =
        entries.stream()
            .filter(entry -> alias.isEmpty() || entry.alias().equalsIgnoreCase(alias))
            .toList();
    if (found.isEmpty()) {
      throw new Refused(
          at, "No table is called %s here. Use one of %s.".formatted(alias, aliases(entries)));
    }
    return found;
  }

  private static String aliases(List<Entry> entries) {
    return String.join(", ", entries.stream().map(Entry::alias).toList());
  }

  private static List<Column> matching(Entry entry, Expr name) {
    return entry.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(name.text()))
        .toList();
  }
}
