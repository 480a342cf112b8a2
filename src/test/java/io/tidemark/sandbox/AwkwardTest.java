package io.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The switch itself. CdcBehaviourTest holds what it imitates against a real server. */
class AwkwardTest extends SourceFixture {
  private static final String OPEN_CLEANUP = "BEGIN; CALL sys.sp_cdc_cleanup_job()";

  @BeforeEach
  void beAwkward() throws SQLException {
    db.run("CALL sys.sp_set_awkward(true)");
  }

  @Test
  void eachUpdateOfSeveralRowsIsSplitByItself() throws SQLException {
    db.captureTable("id int PRIMARY KEY, n int");
    db.run(
        "INSERT INTO t VALUES (1, 0), (2, 0)",
        "BEGIN; UPDATE t SET n = 1; UPDATE t SET n = 2 WHERE id = 2; UPDATE t SET n = 3;"
            + " UPDATE t SET n = 4 WHERE id = 1; DELETE FROM t WHERE id = 1; COMMIT");

    assertThat(String.join(", ", db.changes("id, n")))
        .isEqualTo(
            "2 1 0, 2 2 0, 1 1 0, 1 2 0, 2 1 1, 2 2 1, 3 2 1, 4 2 2,"
                + " 1 1 1, 1 2 2, 2 1 3, 2 2 3, 3 1 3, 4 1 4, 1 1 4");
  }

  @Test
  void aRowLacksAnAddedDefaultUntilItIsWritten() throws SQLException {
    db.run(
        "CREATE TABLE t (id int PRIMARY KEY, n int)",
        "INSERT INTO t VALUES (1, 0), (2, 0)",
        "ALTER TABLE t ADD \"a b\" int DEFAULT 7",
        "INSERT INTO t VALUES (3, 0)",
        "ALTER TABLE t ALTER \"a b\" SET NOT NULL",
        "CALL sys.sp_cdc_enable_db()",
        "CALL sys.sp_cdc_enable_table('public', 't', NULL)",
        "BEGIN; DELETE FROM t; ROLLBACK",
        "UPDATE t SET n = 1 WHERE id = 1",
        "DELETE FROM t");

    assertThat(db.changes("id, \"a b\""))
        .containsExactly("3 1 null", "4 1 7", "1 2 null", "1 3 7", "1 1 7");
  }

  @Test
  void readersWaitOnlyWhileTheSwitchIsOnAndKeepTheirRights() throws SQLException {
    db.captureTable("id int");
    db.run(
        "CREATE ROLE awkward_reader",
        "GRANT USAGE ON SCHEMA cdc TO awkward_reader",
        "GRANT SELECT ON ALL TABLES IN SCHEMA cdc TO awkward_reader",
        "ALTER TABLE t ALTER id TYPE bigint",
        "INSERT INTO t VALUES (5000000000)");
    db.awaitCapture();

    try (Client reader = connect()) {
      reader.run("SET ROLE awkward_reader; SET lock_timeout = 50");
      db.run(OPEN_CLEANUP);
      for (String read :
          List.of(
              "TABLE cdc.public_t_CT", "TABLE cdc.change_tables", "TABLE cdc.lsn_time_mapping")) {
        reader.refuses(read, "lock timeout");
      }
      db.run("ROLLBACK", "CALL sys.sp_set_awkward(false)", OPEN_CLEANUP);
      assertThat(reader.rows("SELECT id FROM cdc.public_t_CT")).containsExactly("5000000000");
    }
  }

  @Test
  void theCatalogShowsTheSameTablesAndCdcCanBeTurnedOffAndOn() throws SQLException {
    db.captureTable("id int");
    String tables =
        "SELECT t.object_id, s.name, t.name FROM sys.tables t JOIN sys.schemas s USING (schema_id)";
    List<String> awkward = db.rows(tables);
    db.run("CALL sys.sp_set_awkward(false)");
    assertThat(db.rows(tables)).containsExactlyInAnyOrderElementsOf(awkward);

    db.run("CALL sys.sp_set_awkward(true)", "CALL sys.sp_cdc_disable_db()", "DROP TABLE t");
    assertThat(db.rows(tables)).isEmpty();
    db.captureTable("id int");
    db.run("INSERT INTO t VALUES (1)");
    assertThat(db.changes("id")).containsExactly("2 1");
  }

  @Test
  void aStartSetsTheSwitchAndARestartOfTheServerKeepsIt(@TempDir Path directory)
      throws SQLException {
    try (Sandbox started = Sandbox.start(quick(directory).withAwkward(true))) {
      assertThat(isAwkward(started)).isTrue();
    }
    try (Sandbox started = Sandbox.start(quick(directory))) {
      assertThat(isAwkward(started)).isFalse();
      try (Client source = Client.of(started.jdbcUrl(Sandbox.SOURCE))) {
        source.run("CALL sys.sp_set_awkward(true)");
      }
      started.restartServer();
      assertThat(isAwkward(started)).isTrue();
    }
  }

  private static boolean isAwkward(Sandbox started) throws SQLException {
    try (Client source = Client.of(started.jdbcUrl(Sandbox.SOURCE))) {
      return source.value("SELECT is_read_committed_snapshot_on FROM sys.databases").equals("0");
    }
  }
}
