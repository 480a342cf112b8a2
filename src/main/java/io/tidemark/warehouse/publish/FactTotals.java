package io.tidemark.warehouse.publish;

import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.FactDefinition;
import io.tidemark.model.InputDefinition.Field;
import io.tidemark.model.Row;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.dialect.TableShape;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/** Reads a fact table's totals per key. */
public record FactTotals(FactTable table) {
  /**
   * Leaves out what a pipeline published after an audit row. Any other row counts, whatever its
   * AuditID, so that one made by hand is seen.
   */
  public Condition andNotPublishedAfter(Condition condition, String pipeline, long auditId) {
    return condition.and(
        "NOT EXISTS (SELECT 1 FROM tidemark.Publish p WHERE p.Pipeline = ? AND p.AuditID > ? AND p.AuditID = f.%s)"
            .formatted(table.shape().quoted(FactTable.AUDIT_ID)),
        pipeline,
        auditId);
  }

  /** The SQL of a dimension as it is grouped. */
  public String key(Field dimension) {
    TableShape shape = table.shape();
    return shape.dialect().asKey(shape.quoted(dimension.name()), table.storedType(dimension));
  }

  /** In one statement, which sees each publish whole or not at all. */
  public void read(Sql sql, Condition condition, Consumer<Row> out) throws SQLException {
    FactDefinition fact = table.definition();
    List<ValueType> keyTypes = fact.dimensions().stream().map(table::storedType).toList();
    int measures = fact.measures().size();
    sql.stream(
        table.totals(condition.sql()),
        result -> out.accept(Values.row(result, keyTypes, measures)),
        condition.parameters().toArray());
  }
}
