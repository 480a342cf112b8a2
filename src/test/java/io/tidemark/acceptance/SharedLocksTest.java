package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.testing.Regions;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.fact.AfterClose;
import io.tidemark.warehouse.fact.FactStore;
import io.tidemark.warehouse.fact.FactWriter;
import io.tidemark.warehouse.fact.PublishSql;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The locks of one source's publish, in tables that do not escalate them. */
@Tag("server")
class SharedLocksTest {
  private static final long LIMIT = FactWriter.MOST_LOCKED_ROWS;

  @RegisterExtension final Site site = Mart.site();
  @RegisterExtension final Regions regions = new Regions(() -> site.pipeline);

  @BeforeEach
  void share() {
    site.skipIfWarehouseIs(Server.Kind.SANDBOX, "PostgreSQL keeps a row's lock in the row");
    regions.add("north");
    site.pipeline
        .define(
            "facts: [{table: fact.Lines, from: sales.Lines, dimensions: [LineID], measures:"
                + " [Quantity], current: table}]")
        .init();
  }

  @Test
  void onlyMoreRowsThanTheLimitLockTheWholeTable() {
    try (Database warehouse = site.openWarehouse()) {
      warehouse.runTransaction(
          sql -> {
            FactWriter fact = new FactWriter(tables(sql).fact(), bulk(sql));

            assertThat(fact.lockFor(rows(LIMIT))).isEmpty();
            sql.execute(fact.lockFor(rows(LIMIT + 1)).orElseThrow());
          });
    }
  }

  @Test
  void aLargeLoadHoldsFewLocksAndLeavesTheTimeoutAlone() {
    site.skipIfWarehouseIs(Server.Kind.BABELFISH, "Babelfish has PostgreSQL's locks");
    try (Database warehouse = site.openWarehouse()) {
      warehouse.runTransaction(
          sql -> {
            long timeout = sql.number("SELECT @@LOCK_TIMEOUT");

            assertThat(
                    tables(sql)
                        .rebuild(
                            bulk(sql),
                            new FactStore.SourceRows(List.of(rows(LIMIT + 1)), false),
                            AfterClose.Kind.PURGE,
                            1)
                        .toFact())
                .isEqualTo(LIMIT + 1);

            // Each new extent of eight pages can have one.
            assertThat(
                    sql.number(
                        "SELECT COUNT(*) FROM sys.dm_tran_locks WHERE request_session_id = @@SPID"))
                .isLessThan(LIMIT / 20);
            assertThat(sql.number("SELECT @@LOCK_TIMEOUT")).isEqualTo(timeout);
          });
    }
  }

  private static FactStore tables(Sql sql) throws SQLException {
    return FactStore.of(sql, new Definitions(sql, "sales/north").facts().get(0));
  }

  private PublishSql bulk(Sql sql) {
    return new PublishSql(sql.withTimeout(site.pipeline.config().tuning().scanTimeout()), true);
  }

  private static Fragment rows(long count) {
    String digit = "(VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9))";
    return Fragment.of(
        "SELECT k0, CAST(1 AS bigint) AS m0 FROM (SELECT a.n + 10 * b.n + 100 * c.n + 1000 * d.n +"
            + " 10000 * e.n + 100000 * f.n AS k0 FROM %1$s a (n), %1$s b (n), %1$s c (n), %1$s d"
            + " (n), %1$s e (n), %1$s f (n)) g WHERE k0 < %2$s",
        digit, count);
  }
}
