package io.tidemark.draft;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.plan.QueryTrial;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * A first fact for a table, as a query that the planner has accepted.
 *
 * @param reads the table, and then those joined to it
 * @param query its lines
 */
public record FactDraft(
    TableName table,
    List<TableName> reads,
    List<String> dimensions,
    List<String> measures,
    List<String> query) {

  /** With the longest suffix, _AfterClose, and an index's own, it fits PostgreSQL's 63. */
  private static final int NAME_BYTES = 44;

  /** It reads only the catalog, and needs no CDC. */
  public static FactDraft of(Sql source, TableName typed, Dialect warehouse) throws SQLException {
    SourceTable table = find(source, typed);
    QueryTrial trial = new QueryTrial(source, warehouse);
    Joins joins = new Joins(trial, table);
    SelectList columns = Columns.choose(trial, joins);
    List<String> query = columns.query(joins.lines());
    Optional<String> obstacle = trial.obstacle(String.join("\n", query), joins.tables());
    if (obstacle.isPresent()) {
      throw refuse("No fact can be drafted for " + table.name() + ": " + obstacle.get());
    }
    return new FactDraft(
        new TableName("fact", Spelling.shortened(table.name().name().strip(), NAME_BYTES)),
        joins.tables().stream().map(SourceTable::name).toList(),
        columns.dimensionNames(),
        columns.measureNames(),
        query);
  }

  private static SourceTable find(Sql source, TableName typed) throws SQLException {
    String asAdministrator = "If it gets its rights only from `tidemark enable`, add --admin-user.";
    Catalog catalog = new Catalog(source);
    SourceTable table = catalog.declared(typed).orElse(null);
    if (table == null) {
      String advice = catalog.didYouMean(typed).orElse(asAdministrator);
      throw refuse(
          catalog
              .whyNoTable(typed)
              .orElse(
                  "The source has no table %s that this login can see. %s"
                      .formatted(typed, advice)));
    } else if (!Spelling.isWritable(table.name())) {
      throw refuse("A pipeline file cannot name " + table.name() + ". Rename the table.");
    } else if (!SourceDialect.of(source.dialect()).hasRight(source, table.name(), "SELECT")) {
      throw refuse("This login may not read " + table.name() + ". " + asAdministrator);
    }
    return table;
  }

  private static TidemarkException refuse(String message) {
    return new TidemarkException(ErrorCode.BAD_PIPELINE, message);
  }
}
