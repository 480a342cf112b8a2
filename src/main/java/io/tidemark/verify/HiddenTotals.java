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
import io.tidemark.warehouse.dialect.StagingTable;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads hidden tables together with the mark that they stand at. They keep no history, so it must
 * be one statement: that sees each publish whole or not at all, even where snapshot transactions
 * are not allowed.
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

  /** Returns the pipeline's row as it was for the rows that the readers got. */
  Published read(Sql sql, String pipeline) throws SQLException {
    List<Published> found = new ArrayList<>();
    sql.stream(
        IntStream.range(PIPELINE, readers.size())
            .mapToObj(branch -> select(sql.dialect(), branch))
            .collect(joining(" UNION ALL ")),
        result -> {
          int branch = result.getInt(1);
          if (branch == PIPELINE) {
            found.add(PipelineRow.state(result));
          } else {
            readers.get(branch).out().accept(row(result, branch));
          }
        },
        pipeline);
    return found.stream().findFirst().orElseThrow(() -> notInitialized("the pipeline " + pipeline));
  }

  /** Each table has columns of its own, which are NULL in the other branches. */
  private String select(Dialect dialect, int branch) {
    StringJoiner select = new StringJoiner(", ").add(branch + " AS Branch");
    PIPELINE_COLUMNS.forEach(name -> select.add(branch == PIPELINE ? name : "NULL"));
    for (int i = 0; i < readers.size(); i++) {
      for (StagingTable.Column column : columns(i)) {
        // PostgreSQL takes a column's type from the first branches.
        String absent =
            branch == PIPELINE ? "CAST(NULL AS " + dialect.typeName(column.type()) + ")" : "NULL";
        select.add(i == branch ? column.name() : absent);
      }
    }
    return "SELECT "
        + select
        + " FROM "
        + (branch == PIPELINE ? "tidemark.Pipeline WHERE Name = ?" : readers.get(branch).from());
  }

  private Row row(ResultSet result, int branch) throws SQLException {
    int column =
        1 + PIPELINE_COLUMNS.size() + IntStream.range(0, branch).map(i -> columns(i).size()).sum();
    StagingTable.Layout layout = readers.get(branch).layout();
    List<@Nullable Object> keys = new ArrayList<>();
    for (ValueType type : layout.keys()) {
      keys.add(Values.exact(result, ++column, type.kind()));
    }
    BigDecimal[] measures = new BigDecimal[layout.measures().size()];
    for (int i = 0; i < measures.length; i++) {
      measures[i] = Objects.requireNonNullElse(result.getBigDecimal(++column), BigDecimal.ZERO);
    }
    return new Row(Key.of(keys), measures);
  }

  private List<StagingTable.Column> columns(int branch) {
    StagingTable.Layout layout = readers.get(branch).layout();
    return Stream.concat(
            StagingTable.numbered("k", layout.keys()).stream(),
            StagingTable.numbered("m", layout.measures()).stream())
        .toList();
  }
}
