package io.tidemark.acceptance;

import static io.tidemark.acceptance.Server.Kind.BABELFISH;
import static io.tidemark.acceptance.Server.Kind.SANDBOX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.jdbc.Database;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the job relies on T-SQL and mssql-jdbc to do, in a session that the job has set up. */
@Tag("server")
class EngineBehaviourTest {
  @RegisterExtension static final Site site = new Site();
  private static Database session;

  @BeforeAll
  static void connect() {
    site.pipeline.tune("lock-timeout", "300ms");
    session = site.openWarehouse();
    site.skipIfWarehouseIs(SANDBOX, "The sandbox does not speak T-SQL");
  }

  @AfterAll
  static void disconnect() {
    session.close();
  }

  @Test
  void theBinaryCollationTellsCaseAndAccentsApartButNotTrailingSpaces() {
    assertThat(
            number(
                "SELECT COUNT(*) FROM (SELECT k FROM (SELECT CAST(v AS nvarchar(450)) COLLATE"
                    + " Latin1_General_100_BIN2 AS k FROM (VALUES (N'e'), (N'e '), (N'E'), (N'é'))"
                    + " t (v)) r GROUP BY k) g"))
        .isEqualTo(3);
  }

  @Test
  void aSumThatOverflowsIsAnErrorAndNotNull() {
    String nines = "(CAST(" + "9".repeat(38) + " AS decimal(38,0)))";
    site.skipIfWarehouseIs(BABELFISH, "Babelfish sums without a limit");

    assertThatThrownBy(
            () -> number("SELECT SUM(v) FROM (VALUES %1$s, %1$s) t (v)".formatted(nines)))
        .isInstanceOfSatisfying(
            TidemarkException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.VALUE_OVERFLOW));
  }

  @Test
  void aProductOf38DigitsKeepsItsScale() {
    assertThat(
            site.warehouse.value(
                "SELECT CAST(0.000000000001 AS decimal(31,12)) * CAST(3 AS decimal(6,0))"))
        .isEqualTo("0.000000000003");
  }

  @Test
  void anErrorUndoesTheWholeTransaction() {
    site.warehouse.execute("CREATE TABLE dbo.Undone (ID int PRIMARY KEY)");

    assertThatThrownBy(
            () ->
                session.runTransaction(
                    sql -> {
                      sql.update("INSERT INTO dbo.Undone VALUES (1)");
                      sql.update("INSERT INTO dbo.Undone VALUES (1)");
                    }))
        .isInstanceOf(TidemarkException.class);

    assertThat(site.warehouse.count("dbo.Undone")).isZero();
  }

  @Test
  void anUpdateThatChangesNothingLocksOutWritersButNotReaders() throws SQLException {
    site.warehouse.execute(
        "CREATE TABLE dbo.Held (ID int PRIMARY KEY, N int)", "INSERT INTO dbo.Held VALUES (1, 1)");

    try (Connection holder = site.warehouse.connect();
        Statement statement = holder.createStatement()) {
      holder.setAutoCommit(false);
      statement.execute("UPDATE dbo.Held SET N = N WHERE ID = 1");
      statement.execute("INSERT INTO dbo.Held VALUES (2, 2)");

      assertThat(number("SELECT SUM(N) FROM dbo.Held")).isEqualTo(1);
      assertThatThrownBy(
              () -> session.run(sql -> sql.update("UPDATE dbo.Held SET N = N WHERE ID = 1")))
          // Babelfish does not give a lock timeout SQL Server's error number.
          .isInstanceOf(
              site.servers.warehouse().kind() == BABELFISH
                  ? TidemarkException.class
                  : TransientFault.class)
          .hasMessageMatching("(?is).*lock.*time.*");
      holder.rollback();
    }
  }

  @Test
  void sessionSettingsOutlastTheBatchThatMadeThem() {
    assertThat(number("SELECT @@LOCK_TIMEOUT")).isEqualTo(300);
    assertThat(number("SELECT @@DATEFIRST")).isEqualTo(7);
  }

  private static long number(String query) {
    return session.call(sql -> sql.number(query));
  }
}
