package io.tidemark.verify;

import static io.tidemark.model.TidemarkException.notInitialized;
import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.Key;
import io.tidemark.model.Row;
import io.tidemark.model.ValueType;
import io.tidemark.protocol.Published;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.StagingTable;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads hidden tables together with the mark that they stand at. They keep no history, so this must
 * be one statement. A statement sees each publish whole or not at all, even where snapshot
 * transactions are not allowed.
 */
record HiddenTotals(List<Reader> readers) {
  private static final List<String> PIPELINE_COLUMNS =
      List.of(
          "Run",
          "LastRun",
          "LastIncrement",
          "MarkLSN",
          "MarkCommit",
          "MarkTime",
          "MarkUtcOffset",
          "Publishes",
          "LastAuditID");

  /** The number of the branch that gives the pipeline's row. */
  private static final int PIPELINE = -1;

  /** A hidden table or a join of some, and who receives its rows. */
  record Reader(String from, StagingTable.Layout layout, Consumer<Row> out) {}

  /**
   * A column of the statement. The readers share the columns of each type, since the statement
   * would otherwise be as wide as all their tables together.
   *
   * @param number its place among a reader's columns of that type
   */
  private record Slot(String type, long number) {}

  /** Returns the pipeline's row as it was for the rows that the readers got. */
  Published read(Sql sql, String feed) throws SQLException {
    List<Map<Slot, String>> columns =
        readers.stream().map(reader -> columnsOf(reader, sql.dialect())).toList();
    List<Slot> slots = columns.stream().flatMap(own -> own.keySet().stream()).distinct().toList();
    int first = 2 + PIPELINE_COLUMNS.size();
    List<int[]> positions =
        columns.stream()
            .map(
                own ->
                    own.keySet().stream().mapToInt(slot -> first + slots.indexOf(slot)).toArray())
            .toList();

    List<Published> found = new ArrayList<>();
    sql.stream(
        IntStream.range(PIPELINE, readers.size())
            .mapToObj(
                branch ->
                    select(branch, slots, branch == PIPELINE ? Map.of() : columns.get(branch)))
            .collect(joining(" UNION ALL ", "SELECT " + typed(slots) + " FROM (", ") u")),
        result -> {
          int branch = result.getInt(1);
          if (branch == PIPELINE) {
            found.add(PipelineRow.state(result));
          } else {
            Reader reader = readers.get(branch);
            reader.out().accept(row(result, reader.layout(), positions.get(branch)));
          }
        },
        feed);
    return found.stream().findFirst().orElseThrow(() -> notInitialized("the pipeline " + feed));
  }

  /** Gives each of a reader's columns a slot: first its keys, and then its measures. */
  private static Map<Slot, String> columnsOf(Reader reader, Dialect dialect) {
    Map<Slot, String> columns = new LinkedHashMap<>();
    Stream.concat(
            Column.numbered("k", reader.layout().keys()).stream(),
            Column.numbered("m", reader.layout().measures()).stream())
        .forEach(
            column -> {
              String type = dialect.typeName(column.type());
              long earlier =
                  columns.keySet().stream().filter(slot -> slot.type().equals(type)).count();
              columns.put(new Slot(type, earlier), column.name());
            });
    return columns;
  }

  /**
   * The outer select list, with a cast for each slot. Babelfish crashes if it has to infer a
   * decimal's digits from a union with a derived table.
   */
  private static String typed(List<Slot> slots) {
    StringJoiner select = new StringJoiner(", ").add("Branch");
    PIPELINE_COLUMNS.forEach(select::add);
    for (int i = 0; i < slots.size(); i++) {
      select.add("CAST(c%s AS %s)".formatted(i, slots.get(i).type()));
    }
    return select.toString();
  }

  private String select(int branch, List<Slot> slots, Map<Slot, String> columns) {
    StringJoiner select = new StringJoiner(", ").add(branch + " AS Branch");
    PIPELINE_COLUMNS.forEach(name -> select.add(branch == PIPELINE ? name : "NULL"));
    for (Slot slot : slots) {
      // PostgreSQL takes a column's type from the first branches.
      select.add(
          columns.getOrDefault(
              slot,
              branch == PIPELINE
                  ? "CAST(NULL AS %s) AS c%s".formatted(slot.type(), slots.indexOf(slot))
                  : "NULL"));
    }
    return "SELECT "
        + select
        + " FROM "
        + (branch == PIPELINE ? "tidemark.Pipeline WHERE Name = ?" : readers.get(branch).from());
  }

  private static Row row(ResultSet result, StagingTable.Layout layout, int[] positions)
      throws SQLException {
    List<@Nullable Object> keys = new ArrayList<>();
    for (ValueType type : layout.keys()) {
      keys.add(Values.exact(result, positions[keys.size()], type.kind()));
    }
    BigDecimal[] measures = new BigDecimal[layout.measures().size()];
    for (int i = 0; i < measures.length; i++) {
      measures[i] =
          Objects.requireNonNullElse(
              result.getBigDecimal(positions[keys.size() + i]), BigDecimal.ZERO);
    }
    return new Row(Key.of(keys), measures);
  }
}
