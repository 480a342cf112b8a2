package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Orders;
import io.tidemark.testing.TestPipeline;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Commands that wait for someone's open transaction, on the chosen warehouse. */
class BlockedCommandsTest {
  @RegisterExtension final Site site = Mart.site();

  @BeforeEach
  void needsTheServersOwnLocks() {
    site.skipIfWarehouseIs(
        Server.Kind.BABELFISH, "It has neither error 1222 nor sys.dm_tran_locks");
  }

  @Test
  void initAndDropNameTheObjectAndTheSessionOfAReader() throws SQLException {
    TestPipeline pipeline = Mart.fill(site, Orders.FACT).init().start().awaitLoaded();
    pipeline.stop();
    pipeline
        .tune("lock-timeout", "200ms")
        .define(Orders.FACT.replace("Revenue]", "Revenue, Lines: 1]"));
    boolean onPostgres = site.servers.warehouse().kind() == Server.Kind.SANDBOX;
    try (Connection reader = site.warehouse.connect();
        Statement statement = reader.createStatement()) {
      reader.setAutoCommit(false);
      // On SQL Server, only such a reader keeps its locks after a statement.
      reader.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      statement.executeQuery("SELECT * FROM fact.OrderLines_Current").close();
      ResultSet own =
          statement.executeQuery(onPostgres ? "SELECT pg_backend_pid()" : "SELECT @@SPID");
      own.next();
      String session = " is held by session " + own.getInt(1) + " (";

      assertThat(pipeline.cli("init").exitsWith(1).err())
          .containsIgnoringCase("fact.OrderLines" + session)
          .doesNotContain("canceling");
      assertThat(
              pipeline
                  .cli("drop", "--fact", "OrderLines", "--with-facts", "--apply")
                  .exitsWith(1)
                  .err())
          .containsPattern("(?i)fact.OrderLines(_Current)?" + Pattern.quote(session));
      reader.rollback();
    }
    pipeline.init().start().awaitLoaded();
    pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void dropNamesWhoHoldsThePipelinesRow() throws SQLException {
    TestPipeline pipeline = Mart.fill(site, Orders.FACT).init().tune("lock-timeout", "200ms");
    try (Connection other = site.warehouse.connect();
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.execute("UPDATE tidemark.Pipeline SET Publishes = Publishes");

      assertThat(pipeline.cli("drop", "--fact", "OrderLines", "--apply").exitsWith(1).err())
          .containsIgnoringCase("tidemark.Pipeline is held by session");
    }
  }
}
