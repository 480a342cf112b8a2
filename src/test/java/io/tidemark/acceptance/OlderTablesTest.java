package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Orders;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tables and clients that are not as Tidemark would have them, on a SQL Server warehouse. */
@Tag("server")
class OlderTablesTest {
  @RegisterExtension final Site site = Mart.site();

  private TestPipeline pipeline;

  @BeforeEach
  void fill() {
    site.skipIfWarehouseIs(
        Server.Kind.SANDBOX,
        "PostgreSQL has no such settings, and locks no row that it only scans");
    pipeline = Mart.fill(site, Orders.FACT);
  }

  @Test
  void aPublishSeeksItsMarkInAHeapWithAVarcharKey() throws SQLException {
    site.warehouse.execute(
        "CREATE SCHEMA util",
        "CREATE TABLE util.HWM (captureInstance varchar(128) COLLATE SQL_Latin1_General_CP1_CI_AS,"
            + " maxLSN varchar(42), numRecords int)",
        "INSERT INTO util.HWM VALUES ('another', '0X01', 0), ('of_a_procedure', '0X01', 0)");
    assertThat(pipeline.cli("init", "--print").exitsWith(0).out())
        .contains("CLUSTERED INDEX Tidemark_ByKey");
    assertThat(pipeline.init().cli("init", "--print").out()).contains("needs no change");

    try (Connection other = site.warehouse.connect();
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.execute("UPDATE util.HWM SET numRecords = 1 WHERE captureInstance = 'another'");

      pipeline.start().awaitLoaded();
      site.source.execute("UPDATE sales.Lines SET Revenue = 1");
      pipeline.assertSame(Sales.totals(Orders.JOINED), Sales.totals(Orders.FACT_TABLE));
    }
  }

  /** That is how sqlcmd connects without -I. A filtered index then refuses every write. */
  @Test
  void aPrintedScriptRunsWithQuotedIdentifiersOff() {
    pipeline.init();
    site.warehouse.execute(
        "CREATE INDEX Unloaded ON tidemark.Fact (FactID) WHERE State = 'UNLOADED'");
    String script =
        pipeline.define(Orders.FACT + Mart.QUERY_FACT).cli("init", "--print").exitsWith(0).out();

    site.warehouse.execute(
        "SET QUOTED_IDENTIFIER OFF",
        script,
        "IF SESSIONPROPERTY('QUOTED_IDENTIFIER') = 0 THROW 50000, 'The script left it off', 1");

    assertThat(pipeline.cli("init", "--print").out()).contains("needs no change");
  }
}
