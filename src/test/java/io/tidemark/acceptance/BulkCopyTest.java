package io.tidemark.acceptance;

import static io.tidemark.acceptance.Server.Kind.SANDBOX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.jdbc.Database;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Key;
import io.tidemark.model.Row;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.Warehouse;
import io.tidemark.warehouse.publish.JdbcWarehouse;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Staging on SQL Server, where the driver's defaults would round decimals and replace NULLs. */
@Tag("server")
class BulkCopyTest {
  /** Until a job starts, the writer is run 0. */
  private static final IncrementId INCREMENT = new IncrementId(0, 1);

  @RegisterExtension static final Site site = new Site();
  private final Database warehouse = site.openWarehouse();
  private final Warehouse stager = new JdbcWarehouse(warehouse, site.pipeline.config());

  @BeforeAll
  static void createStage() {
    site.skipIfWarehouseIs(SANDBOX, "PostgreSQL is staged by arrays");
    site.captureSales();
    site.pipeline.tune("lock-timeout", "300ms").init();
  }

  @AfterEach
  void emptyStage() {
    warehouse.close();
    site.warehouse.execute("DELETE FROM tidemark.Stage_1");
  }

  @Test
  void manyRowsOfMixedScalesArriveExactlyWithTheirNulls() {
    stage(
        LongStream.range(0, 30_000)
            .mapToObj(n -> row(n, List.of("1", "0.5", "0.0001").get((int) n % 3)))
            .toList());

    assertThat(
            site.warehouseRows(
                "SELECT COUNT(*), COUNT(k0), COUNT(DISTINCT k1), COUNT(k2), SUM(m1) FROM"
                    + " tidemark.Stage_1"))
        .containsExactly("30000|0|30000|0|15001");
  }

  @Test
  void aDecimalThatWouldBeRoundedIsRefusedByName() {
    assertThatThrownBy(() -> stage(List.of(row(1, "1"), row(2, "0.00005"))))
        .hasMessageContaining("fact.SalesDetail: Revenue")
        .hasMessageNotContaining("00005")
        .isInstanceOfSatisfying(
            TidemarkException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.VALUE_OVERFLOW));

    assertThat(site.warehouse.count("tidemark.Stage_1")).isZero();
  }

  @Test
  void aLockOnTheTableIsAFaultThatPasses() throws SQLException {
    site.skipIfWarehouseIs(
        Server.Kind.BABELFISH, "Babelfish gives a lock timeout another error number");
    try (Connection holder = site.warehouse.connect();
        Statement statement = holder.createStatement()) {
      holder.setAutoCommit(false);
      statement.execute("ALTER TABLE tidemark.Stage_1 ADD Held int");

      assertThatThrownBy(() -> stage(List.of(row(1, "1")))).isInstanceOf(TransientFault.class);
      holder.rollback();
    }

    stage(List.of(row(1, "1")));
    assertThat(site.warehouse.count("tidemark.Stage_1")).isOne();
  }

  private void stage(List<Row> rows) {
    assertThat(stager.stage(INCREMENT, 1, rows)).isTrue();
  }

  private static Row row(long product, String revenue) {
    return new Row(
        Key.of(Arrays.asList(null, product, null)), BigDecimal.ONE, new BigDecimal(revenue));
  }
}
