package io.tidemark.source.cdc;

import io.tidemark.compile.TableTotals;
import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.InputDefinition.UsedColumn;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import java.util.List;
import java.util.Map;

/**
 * One input's expressions in the source's SQL. {@link TableRead} evaluates them.
 *
 * @param keys the SQL of each key
 * @param measures the SQL of each measure
 * @param where the SQL of the condition
 * @param used the columns in that SQL, in the order of the definition's columns
 * @param trees the expressions before they were written as SQL
 * @param computedFrom for each column, the T-SQL of the expressions that do more than pass it on
 */
public record InputQuery(
    TableName fact,
    SourceTable table,
    InputDefinition definition,
    List<String> keys,
    List<String> measures,
    String where,
    List<SourceColumn> used,
    TableTotals trees,
    Map<SourceColumn, List<String>> computedFrom) {

  /**
   * Expects NULL in any column that allowed it when the fact was defined, since changes recorded
   * before a column became NOT NULL rightly hold it.
   */
  public InputQuery allowingNullsOf(InputDefinition stored) {
    List<UsedColumn> columns =
        definition.columns().stream()
            .map(
                now ->
                    stored.columns().stream()
                            .anyMatch(then -> then.nullable() && then.name().equals(now.name()))
                        ? new UsedColumn(now.name(), now.type(), true, now.unicode())
                        : now)
            .toList();
    InputDefinition tolerant =
        new InputDefinition(
            definition.source(),
            definition.where(),
            definition.keys(),
            definition.measures(),
            columns);
    return definedAs(tolerant);
  }

  public InputQuery definedAs(InputDefinition other) {
    return new InputQuery(fact, table, other, keys, measures, where, used, trees, computedFrom);
  }

  public List<String> expressionsOver(SourceColumn column) {
    return computedFrom.getOrDefault(column, List.of());
  }

  TidemarkException unexpectedNull(SourceColumn column) {
    return new TidemarkException(
        ErrorCode.UNEXPECTED_NULL,
        ("%s: a change to %s holds NULL in the NOT NULL column %s. CDC does this for rows that are"
                + " older than a column added with a default. Nothing was written. %s")
            .formatted(fact, definition.source(), column.name(), SourceColumn.ALTER_WITHOUT_CDC));
  }
}
