package io.tidemark.sql;

import static java.util.stream.Collectors.joining;

import io.tidemark.model.TableName;
import io.tidemark.sql.Syntax.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the query that a fact with {@code from} and {@code join} stands for. Its COALESCE makes a
 * sum of NULLs zero, and its HAVING leaves out the keys whose measures are all zero.
 *
 * @param tables first the one that has the measures, and then its parents
 */
public record Shorthand(List<Table> tables, List<Entry> measures) {
  /** {@code origin} is where a message about it should send the reader. */
  public record Entry(String name, String expression, String origin) {}

  public record Key(String lineColumn, String parentColumn) {}

  public record Table(
      TableName name,
      List<Key> keys,
      @Nullable Entry where,
      List<Entry> dimensions,
      String origin) {}

  private record Line(String text, String origin) {}

  /** Each entry has lines of its own, so a place in the query leads back to it. */
  public QueryText query() {
    List<Line> items = new ArrayList<>();
    List<Line> from = new ArrayList<>();
    List<Line> groups = new ArrayList<>();
    for (int i = 0; i < tables.size(); i++) {
      for (Entry dimension : tables.get(i).dimensions()) {
        String value = sql(dimension, i);
        items.add(new Line(value + " AS " + Names.inSql(dimension.name()), dimension.origin()));
        // T-SQL cannot group by a constant.
        if (Parser.expression(dimension.expression()).contains(Kind.NAME)) {
          groups.add(new Line(value, dimension.origin()));
        }
      }
      from.addAll(from(i));
    }
    List<Line> tests = new ArrayList<>();
    for (Entry measure : measures) {
      String sum = "SUM(" + sql(measure, 0) + ")";
      items.add(
          new Line("COALESCE(" + sum + ", 0) AS " + Names.inSql(measure.name()), measure.origin()));
      tests.add(new Line(sum + " <> 0", measure.origin()));
    }
    Entry where = tables.get(0).where();
    List<Line> lines =
        Stream.of(
                clause("SELECT", items, ","),
                from,
                where == null
                    ? List.<Line>of()
                    : List.of(new Line("WHERE " + sql(where, 0), where.origin())),
                clause("GROUP BY", groups, ","),
                clause("HAVING", tests, " OR"))
            .flatMap(List::stream)
            .toList();
    return new QueryText(
        lines.stream().map(Line::text).collect(joining("\n")),
        tables.get(0).origin(),
        // One origin for each line of the text. An entry has several if a string in it has a line
        // break.
        lines.stream().flatMap(line -> line.text().lines().map(any -> line.origin())).toList(),
        Session.UNSTATED,
        Map.of());
  }

  private List<Line> from(int index) {
    Table table = tables.get(index);
    String name =
        Names.tableInSql(table.name()) + (tables.size() == 1 ? "" : " AS " + alias(index));
    if (index == 0) {
      return List.of(new Line("FROM " + name, table.origin()));
    }
    String on =
        table.keys().stream()
            .map(key -> column(0, key.lineColumn()) + " = " + column(index, key.parentColumn()))
            .collect(joining(" AND "));
    Line join = new Line("JOIN " + name + " ON " + on, table.origin());
    Entry where = table.where();
    return where == null
        ? List.of(join)
        : List.of(join, new Line("  AND (" + sql(where, index) + ")", where.origin()));
  }

  private static List<Line> clause(String keyword, List<Line> entries, String separator) {
    List<Line> lines = new ArrayList<>();
    for (Line entry : entries) {
      String start = lines.isEmpty() ? keyword : " ".repeat(keyword.length());
      String end = lines.size() == entries.size() - 1 ? "" : separator;
      lines.add(new Line(start + " " + entry.text() + end, entry.origin()));
    }
    return lines;
  }

  private String sql(Entry entry, int table) {
    Syntax value = Parser.expression(entry.expression());
    return Printer.print(tables.size() == 1 ? value : qualified(value, table));
  }

  private Syntax qualified(Syntax value, int table) {
    return value.is(Kind.NAME)
        ? Syntax.of(Kind.NAME, value.text(), Syntax.of(Kind.NAME, alias(table)))
        : value.mapArgs(arg -> qualified(arg, table));
  }

  private String column(int table, String name) {
    return alias(table) + "." + Names.inSql(name);
  }

  private static String alias(int table) {
    return "t" + (table + 1);
  }
}
