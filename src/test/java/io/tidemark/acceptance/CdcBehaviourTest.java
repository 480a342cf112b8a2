package io.tidemark.acceptance;

import static io.tidemark.acceptance.Server.Kind.BABELFISH;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.jdbc.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Each thing that the job relies on CDC to do, and that the sandbox imitates. A failure on SQL
 * Server names a wrong assumption.
 */
class CdcBehaviourTest {
  private static final String NUMBERS = "ID int PRIMARY KEY, N int";
  private static final String NO_PROCEDURES = "Babelfish has none of CDC's procedures or rules";

  @RegisterExtension static final Site site = new Site();

  @BeforeAll
  static void beAwkward() {
    site.servers.source().setAwkward(site.source, true);
  }

  @Test
  void anUpdateIsABeforeAndAnAfterImageThatShareTheirPosition() {
    site.capture("pin", "Images", NUMBERS);
    site.write(
        "INSERT INTO pin.Images VALUES (1, 10)",
        "UPDATE pin.Images SET N = 20",
        "DELETE FROM pin.Images");

    assertThat(changes("Images", "__$operation, __$update_mask, N"))
        .containsExactly("2|0X03|10", "3|0X02|10", "4|0X02|20", "1|0X03|20");
    List<String> positions = changes("Images", "__$start_lsn, __$command_id, __$seqval");
    assertThat(positions.get(1)).isEqualTo(positions.get(2));
  }

  @Test
  void aTransactionHasOneLsnInAllTablesAndARollbackHasNone() {
    site.capture("pin", "First", NUMBERS);
    site.capture("pin", "Second", NUMBERS);
    site.write(
        "BEGIN TRANSACTION; INSERT INTO pin.First VALUES (9, 9); ROLLBACK",
        "BEGIN TRANSACTION; INSERT INTO pin.First VALUES (1, 1);"
            + " INSERT INTO pin.Second VALUES (1, 1); COMMIT");

    assertThat(changes("First", "__$start_lsn"))
        .hasSize(1)
        .isEqualTo(changes("Second", "__$start_lsn"));
  }

  @Test
  void aKeyChangeIsADeleteAndThenAnInsert() {
    site.capture("pin", "Moved", NUMBERS);
    site.write("INSERT INTO pin.Moved VALUES (4, 10)", "UPDATE pin.Moved SET ID = 2");

    assertThat(changes("Moved", "__$operation, ID")).containsExactly("2|4", "1|4", "2|2");
  }

  @Test
  void aKeysFirstChangeIsItsBeforeImageEvenWhenKeysShift() {
    site.skipIfSourceIs(BABELFISH, "Babelfish tests a key after each row, not after the statement");
    site.capture("pin", "Shifted", NUMBERS);
    site.write(
        "INSERT INTO pin.Shifted VALUES (1, 10), (2, 20), (3, 30)",
        "UPDATE pin.Shifted SET ID = ID + 1");

    List<String> changes =
        changes("Shifted", "ID, CASE WHEN __$operation IN (1, 3) THEN 'was' ELSE 'is' END, N");
    assertThat(changes.stream().skip(3).filter(change -> change.startsWith("2|")))
        .containsExactly("2|was|20", "2|is|10");
  }

  @Test
  void anUnchangedMaxValueIsNullOnlyInTheBeforeImage() {
    site.capture("pin", "Large", NUMBERS + ", Note nvarchar(max)");
    site.write(
        "INSERT INTO pin.Large VALUES (1, 10, 'a')",
        "UPDATE pin.Large SET N = 20",
        "UPDATE pin.Large SET Note = 'b'",
        "DELETE FROM pin.Large");

    assertThat(changes("Large", "__$operation, Note"))
        .containsExactly("2|a", "3|NULL", "4|a", "3|a", "4|b", "1|b");
  }

  @Test
  void theMaskCountsColumnsFromItsLastByte() {
    site.capture(
        "pin",
        "Wide",
        IntStream.rangeClosed(2, 13)
            .mapToObj(n -> "C" + n + " int")
            .collect(joining(", ", "ID int PRIMARY KEY, ", "")));
    site.write("INSERT INTO pin.Wide (ID) VALUES (1)", "UPDATE pin.Wide SET C4 = 1");

    assertThat(
            changes(
                "Wide",
                "__$update_mask, CAST(sys.fn_cdc_is_bit_set(4, __$update_mask) AS int),"
                    + " CAST(sys.fn_cdc_is_bit_set(12, __$update_mask) AS int)"))
        .containsExactly("0X1FFF|1|1", "0X0008|1|0", "0X0008|1|0");
  }

  @Test
  void aComputedColumnIsCapturedAsNull() {
    site.capture("pin", "Computed", NUMBERS + ", Doubled AS (N * 2) PERSISTED");
    site.write("INSERT INTO pin.Computed (ID, N) VALUES (1, 10)");

    assertThat(changes("Computed", "N, Doubled")).containsExactly("10|NULL");
  }

  @Test
  void aChangeTableComparesTextAsItsSourceColumnDoes() {
    site.skipIfSourceIs(Server.Kind.SANDBOX, "PostgreSQL has other collations");
    site.capture(
        "pin", "Collated", "ID int PRIMARY KEY, T nvarchar(9) COLLATE Latin1_General_CS_AS");
    site.write("INSERT INTO pin.Collated VALUES (1, 'a'), (2, 'A')");

    assertThat(changes("Collated", "CASE WHEN T = 'a' THEN 1 ELSE 0 END"))
        .containsExactly("1", "0");
  }

  @Test
  void theLogsEndIsAtOrAfterEveryVisibleCommit() {
    site.capture("pin", "Fenced", NUMBERS);
    site.write("INSERT INTO pin.Fenced VALUES (1, 10)");

    String logEnd = site.pipeline.awaitCaptured();

    assertThat(changes("Fenced", "__$start_lsn")).singleElement().matches(isUpTo(logEnd));
  }

  @Test
  void aCommitIsMappedToATransactionIdAndTheServersLocalTime() {
    site.capture("pin", "Timed", NUMBERS);
    // Whole seconds, since commit times are rounded.
    String before = site.source.value("SELECT GETDATE()").substring(0, 19);
    site.write("INSERT INTO pin.Timed VALUES (1, 10)");
    site.pipeline.awaitCaptured();

    assertThat(
            site.sourceRows(
                "SELECT tran_id FROM cdc.lsn_time_mapping JOIN cdc.pin_Timed_CT ON __$start_lsn ="
                    + " start_lsn WHERE tran_end_time BETWEEN '%s' AND GETDATE()"
                        .formatted(before)))
        .singleElement()
        .matches(id -> !id.matches("0X0*"), "not a dummy entry's id");
  }

  @Test
  void theCatalogLeadsFromATableToItsChangeTableColumnsAndKey() {
    site.capture("pin", "Listed", "A int NOT NULL, B int NOT NULL, C int, PRIMARY KEY (B, A)");
    String instance =
        " JOIN cdc.change_tables i ON i.object_id = x.object_id"
            + " WHERE i.capture_instance = 'pin_Listed'";

    assertThat(site.sourceRows("SELECT LOWER(x.name) FROM sys.tables x" + instance))
        .containsExactly("pin_listed_ct");
    assertThat(
            site.sourceRows(
                "SELECT x.column_ordinal, (SELECT LOWER(c.name) FROM sys.columns c WHERE"
                    + " c.object_id = i.source_object_id AND c.column_id = x.column_id) FROM"
                    + " cdc.captured_columns x"
                    + instance))
        .containsExactlyInAnyOrder("1|a", "2|b", "3|c");
    assertThat(
            site.sourceRows(
                "SELECT x.index_ordinal, LOWER(x.column_name) FROM cdc.index_columns x" + instance))
        .containsExactlyInAnyOrder("1|b", "2|a");
  }

  @Test
  void theCatalogShowsTrackedTablesDefaultsAndDurability() {
    site.capture("pin", "Tracked", NUMBERS + " DEFAULT 7");
    site.write("CREATE TABLE pin.Untracked (ID int)");

    assertThat(
            site.sourceRows(
                "SELECT LOWER(name), CAST(is_tracked_by_cdc AS int) FROM sys.tables"
                    + " WHERE LOWER(name) LIKE '%tracked'"))
        .containsExactlyInAnyOrder("tracked|1", "untracked|0");
    assertThat(
            site.sourceRows(
                "SELECT LOWER(name) FROM sys.columns WHERE default_object_id <> 0 AND object_id = "
                    + instance("Tracked", "source_object_id")))
        .containsExactly("n");
    assertThat(
            site.sourceRows("SELECT delayed_durability FROM sys.databases WHERE name = DB_NAME()"))
        .containsExactly("0");
  }

  @Test
  void aSnapshotsFirstReadFixesItsViewOfEveryTable() {
    site.capture("pin", "Seen", NUMBERS);
    site.capture("pin", "Unseen", NUMBERS);

    try (Database source = site.openSource()) {
      long rows =
          source.snapshot(
              sql -> {
                sql.number("SELECT CASE WHEN EXISTS (SELECT 1 FROM pin.Seen) THEN 1 ELSE 0 END");
                site.write("INSERT INTO pin.Unseen VALUES (1, 10)");
                return sql.number("SELECT COUNT(*) FROM pin.Unseen");
              });
      assertThat(rows).isZero();
    }
  }

  @Test
  void aNewInstanceStartsAtOrBeforeItsFirstChange() {
    site.capture("pin", "Fresh", NUMBERS);
    site.write("INSERT INTO pin.Fresh VALUES (1, 10)");

    String first = changes("Fresh", "__$start_lsn").get(0);

    assertThat(instance("Fresh", "start_lsn")).matches(isUpTo(first));
  }

  @Test
  void cleanupRaisesTheLowMarkAndKeepsTheRowsAtIt() {
    site.skipIfSourceIs(BABELFISH, NO_PROCEDURES);
    site.capture("pin", "Purged", NUMBERS);
    site.write("INSERT INTO pin.Purged VALUES (1, 10)");
    site.pipeline.awaitCaptured();
    site.write("INSERT INTO pin.Purged VALUES (2, 20)");
    List<String> commits = changes("Purged", "__$start_lsn");

    site.write(
        "EXEC sys.sp_cdc_cleanup_change_table 'pin_Purged', 0x%s, 5000"
            .formatted(commits.get(1).substring(2)));

    assertThat(changes("Purged", "ID")).containsExactly("2");
    // It drops to the first commit with the same time.
    assertThat(instance("Purged", "start_lsn"))
        .isGreaterThan(commits.get(0))
        .isLessThanOrEqualTo(commits.get(1));
  }

  @Test
  void anInstanceThatIsEnabledAgainHasANewIdentityAndNoRows() {
    site.skipIfSourceIs(BABELFISH, NO_PROCEDURES);
    site.capture("pin", "Again", NUMBERS);
    site.write("INSERT INTO pin.Again VALUES (1, 10)");
    site.pipeline.awaitCaptured();
    String identity = instance("Again", "object_id, create_date");

    site.write("EXEC sys.sp_cdc_disable_table 'pin', 'Again', 'pin_Again'");
    site.servers.source().enableCdc(site.source, "pin", "Again");

    assertThat(instance("Again", "object_id, create_date")).isNotEqualTo(identity);
    assertThat(changes("Again", "ID")).isEmpty();
  }

  @Test
  void aDroppedColumnIsNullAndItsNamesakeIsAnotherColumn() {
    site.skipIfSourceIs(BABELFISH, NO_PROCEDURES);
    site.capture("pin", "Altered", NUMBERS);
    site.write(
        "ALTER TABLE pin.Altered DROP COLUMN N",
        "ALTER TABLE pin.Altered ADD N int",
        "INSERT INTO pin.Altered VALUES (1, 10)");

    assertThat(changes("Altered", "ID, N")).containsExactly("1|NULL");
    assertThat(
            site.source.value(
                "SELECT MAX(column_id) FROM sys.columns WHERE object_id = "
                    + instance("Altered", "source_object_id")))
        .isEqualTo("3");
  }

  @Test
  void aChangedTypeReachesTheChangeTableAndEachAlterationTheHistory() {
    site.skipIfSourceIs(BABELFISH, NO_PROCEDURES);
    site.capture("pin", "Widened", NUMBERS + ", Spare int");
    site.write(
        "ALTER TABLE pin.Widened ADD Added int",
        "ALTER TABLE pin.Widened ALTER COLUMN N bigint",
        "ALTER TABLE pin.Widened DROP COLUMN Spare",
        "INSERT INTO pin.Widened (ID, N) VALUES (1, 5000000000)");

    assertThat(changes("Widened", "N")).containsExactly("5000000000");
    String history =
        "SELECT required_column_update FROM cdc.ddl_history WHERE object_id = %s ORDER BY ddl_lsn"
            .formatted(instance("Widened", "object_id"));
    site.pipeline.eventually(
        () -> assertThat(site.sourceRows(history)).containsExactly("0", "1", "0"));
  }

  @Test
  void aCapturedTableCannotBeTruncated() {
    site.skipIfSourceIs(BABELFISH, NO_PROCEDURES);
    site.capture("pin", "Kept", NUMBERS);

    assertThatThrownBy(() -> site.write("TRUNCATE TABLE pin.Kept"))
        .hasCauseInstanceOf(SQLException.class)
        .hasMessageContaining("truncate");
  }

  @Test
  void anUpdateOfAUniqueColumnInSeveralRowsIsAllItsDeletesAndThenItsInserts() {
    site.skipIfSourceIs(BABELFISH, NO_PROCEDURES);
    site.capture("pin", "Split", NUMBERS + " UNIQUE");
    site.write("INSERT INTO pin.Split VALUES (1, 10), (2, 20)", "UPDATE pin.Split SET N = N + 1");

    assertThat(changes("Split", "__$operation")).containsExactly("2", "2", "1", "1", "2", "2");
    assertThat(changes("Split", "__$operation, ID, N").subList(2, 6))
        .containsExactlyInAnyOrder("1|1|10", "1|2|20", "2|1|11", "2|2|21");
  }

  @Test
  void anAddedColumnsDefaultIsNullInOlderRowsUntilARebuild() {
    site.skipIfSourceIs(BABELFISH, NO_PROCEDURES);
    site.capture("pin", "Filled", NUMBERS);
    site.write(
        "INSERT INTO pin.Filled VALUES (1, 10), (2, 20)",
        "ALTER TABLE pin.Filled ADD Added int NOT NULL DEFAULT 7",
        "EXEC sys.sp_cdc_enable_table 'pin', 'Filled', @role_name = NULL,"
            + " @capture_instance = 'pin_Refilled'",
        "DELETE FROM pin.Filled WHERE ID = 1",
        "ALTER TABLE pin.Filled REBUILD",
        "DELETE FROM pin.Filled WHERE ID = 2");

    assertThat(changes("Refilled", "ID, Added")).containsExactly("1|NULL", "2|7");
  }

  @Test
  void aCaptureKeyAllowsNoNullAndCannotBeDropped() {
    site.skipIfSourceIs(BABELFISH, NO_PROCEDURES);
    site.capture("pin", "Keyed", "A int NOT NULL, B int");
    site.write(
        "CREATE UNIQUE INDEX by_a ON pin.Keyed (A)", "CREATE UNIQUE INDEX by_b ON pin.Keyed (B)");
    String enable =
        "EXEC sys.sp_cdc_enable_table 'pin', 'Keyed', @role_name = NULL,"
            + " @capture_instance = 'pin_Rekeyed', @index_name = ";

    assertRefused(enable + "'by_b'", 22838);
    site.write(enable + "'by_a'", "DROP INDEX by_b ON pin.Keyed");
    assertRefused("DROP INDEX by_a ON pin.Keyed", 22983);
  }

  @Test
  void onlyASnapshotReadsPastAnOpenCaptureCycle() throws SQLException {
    site.skipIfSourceIs(BABELFISH, NO_PROCEDURES);
    site.capture("pin", "Early", NUMBERS);
    site.capture("pin", "Late", NUMBERS);
    site.pipeline.awaitCaptured();

    // The cycle writes the first change table, and then cannot go on to the second.
    try (Connection blocker = inOpenTransaction("SELECT * FROM cdc.pin_Late_CT WITH (TABLOCKX)")) {
      site.write(
          "BEGIN TRANSACTION; INSERT INTO pin.Early VALUES (1, 1);"
              + " INSERT INTO pin.Late VALUES (1, 1); COMMIT");

      assertOnlyASnapshotReads("cdc.pin_Early_CT", 0);
      blocker.rollback();
    }
    assertThat(changes("Early", "ID")).containsExactly("1");
  }

  @Test
  void onlyASnapshotReadsPastAnOpenCleanup() throws SQLException {
    site.skipIfSourceIs(BABELFISH, NO_PROCEDURES);
    site.capture("pin", "Swept", NUMBERS);
    site.write("INSERT INTO pin.Swept VALUES (1, 10)");
    site.pipeline.awaitCaptured();
    site.write("INSERT INTO pin.Swept VALUES (2, 20)");
    String mark = changes("Swept", "__$start_lsn").get(1).substring(2);

    try (Connection cleanup =
        inOpenTransaction(
            "EXEC sys.sp_cdc_cleanup_change_table 'pin_Swept', 0x%s, 5000".formatted(mark))) {
      assertOnlyASnapshotReads("cdc.pin_Swept_CT", 2);
      assertOnlyASnapshotReads("cdc.change_tables WHERE capture_instance = 'pin_Swept'", 1);
      cleanup.rollback();
    }
  }

  private static Connection inOpenTransaction(String tsql) throws SQLException {
    Connection connection = site.source.connect();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute(site.servers.source().sql(tsql));
    }
    return connection;
  }

  private static void assertOnlyASnapshotReads(String rows, long count) {
    String query = "SELECT COUNT(*) FROM " + rows;
    site.pipeline.eventually(
        () ->
            assertThatThrownBy(() -> site.write("SET LOCK_TIMEOUT 50; " + query))
                .hasMessageMatching("(?is).*lock (request )?time ?out.*"));
    try (Database source = site.openSource()) {
      assertThat(source.<Long>snapshot(sql -> sql.number(query))).isEqualTo(count);
    }
  }

  /** The sandbox has the error's number in its text. */
  private static void assertRefused(String tsql, int number) {
    assertThatThrownBy(() -> site.write(tsql))
        .cause()
        .isInstanceOfSatisfying(
            SQLException.class,
            e -> assertThat(e.getErrorCode() + " " + e.getMessage()).contains("" + number));
  }

  private static Predicate<String> isUpTo(String bound) {
    return lsn -> lsn.startsWith("0X") && lsn.compareTo(bound) <= 0;
  }

  private static List<String> changes(String table, String columns) {
    site.pipeline.awaitCaptured();
    return site.sourceRows(
        ("SELECT %s FROM cdc.pin_%s_CT"
                + " ORDER BY __$start_lsn, __$command_id, __$seqval, __$operation")
            .formatted(columns, table));
  }

  private static String instance(String table, String columns) {
    return site.source.value(
        "SELECT %s FROM cdc.change_tables WHERE capture_instance = 'pin_%s'"
            .formatted(columns, table));
  }
}
