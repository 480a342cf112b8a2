package io.tidemark.cli.demo;

import io.tidemark.jdbc.Database;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.warehouse.control.PipelineRow;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;

/**
 * Where both sides stand at one moment.
 *
 * @param lag the age of the newest source commit that the facts include
 */
record Standing(Totals source, Totals facts, Lsn mark, Duration lag) {
  record Totals(long rows, long quantity, BigDecimal revenue) {}

  static Standing read(Database source, Database warehouse) {
    Totals sales = totals(source, Shop.TABLE);
    Totals facts = totals(warehouse, "fact.SalesDetail");
    Mark mark = warehouse.call(sql -> new PipelineRow(sql, "sales").read()).mark();
    return mark == null
        ? new Standing(sales, facts, Lsn.ZERO, Duration.ZERO)
        : new Standing(
            sales, facts, mark.lsn(), Duration.between(mark.time().toInstant(), Instant.now()));
  }

  private static Totals totals(Database database, String table) {
    return database.call(
        sql ->
            sql.first(
                    "SELECT COUNT(*), SUM(Quantity), COALESCE(SUM(Revenue), 0) FROM " + table,
                    row -> new Totals(row.getLong(1), row.getLong(2), row.getBigDecimal(3)))
                .orElseThrow());
  }
}
