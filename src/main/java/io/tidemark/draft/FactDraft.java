package io.tidemark.draft;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.plan.QueryTrial;
import io.tidemark.source.plan.ViewTrial;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A first fact for a table, as a query that the planner has accepted.
 *
 * @param reads the table, and then those joined to it
 * @param query its lines
 * @param key none unless it is a dimension
 * @param view the source's view that it keeps, in place of a query
 */
public record FactDraft(
    TableName table,
    List<TableName> reads,
    List<String> dimensions,
    List<String> measures,
    List<String> query,
    List<String> key,
    @Nullable TableName view) {

  /**
   * Leaves room in PostgreSQL's 63 bytes for the longest suffix, _AfterClose, and that of an index.
   */
  private static final int NAME_BYTES = 44;

  static FactDraft of(QueryTrial trial, Joins joins, SelectList columns) throws SQLException {
    TableName source = joins.root().table().name();
    List<String> query = columns.query(joins.lines());
    Optional<String> obstacle = trial.obstacle(String.join("\n", query), joins.tables());
    if (obstacle.isPresent()) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE, "No fact can be drafted for " + source + ": " + obstacle.get());
    }
    return new FactDraft(
        nameFor("fact", source.name()),
        joins.tables().stream().map(SourceTable::name).toList(),
        columns.dimensionNames(),
        columns.measureNames(),
        query,
        List.of(),
        null);
  }

  static FactDraft ofView(ViewTrial trial, TableName view) throws SQLException {
    ViewTrial.Verdict verdict = trial.of(view);
    if (!verdict.obstacles().isEmpty()) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "No fact can keep %s as it is.\n%s"
              .formatted(view, String.join("\n", verdict.obstacles())));
    }
    return new FactDraft(
        nameFor("fact", view.name()),
        verdict.tables(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        view);
  }

  static TableName nameFor(String schema, String name) {
    return new TableName(schema, Quoting.shortened(name.strip(), NAME_BYTES));
  }
}
