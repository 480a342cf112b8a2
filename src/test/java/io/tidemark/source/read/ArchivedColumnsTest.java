package io.tidemark.source.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An archive of some of a table's columns. */
class ArchivedColumnsTest {
  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @BeforeEach
  void createTable() {
    pipeline.source.execute(
        "CREATE SCHEMA s",
        "CREATE TABLE s.Account (ID int PRIMARY KEY, Name varchar(20), Hash varchar(20), Twice int"
            + " GENERATED ALWAYS AS (ID * 2) STORED)");
    archive("ID, Name").cli("enable", "--apply").exitsWith(0);
  }

  @Test
  void anUnlistedColumnReachesNoRowEvenIfItIsMaskedOrCapturedLater() {
    pipeline.source.execute(
        "INSERT INTO s.Account VALUES (1, 'ada', 'secret1')",
        "CALL sys.sp_mask_column('s', 'Account', 'Hash')");
    pipeline.init().start().awaitPublished();

    pipeline.source.execute(
        "UPDATE s.Account SET Hash = 'secret2', Name = 'eve'",
        "ALTER TABLE s.Account ADD Pin varchar(20)",
        "CALL sys.sp_cdc_enable_table('s', 'Account', NULL, 'wider')",
        "UPDATE s.Account SET Pin = 'secret3'",
        "DELETE FROM s.Account");
    pipeline.awaitPublished();

    assertThat(
            pipeline.warehouse.rows(
                "SELECT Operation, BeforeJson, AfterJson, ChangedColumns FROM"
                    + " tidemark.ChangeArchive WHERE ChangedColumns IS DISTINCT FROM '[]' ORDER BY"
                    + " LSN"))
        .containsExactly(
            "insert|NULL|{\"id\":1,\"name\":\"ada\"}|NULL",
            "update|{\"id\":1,\"name\":\"ada\"}|{\"id\":1,\"name\":\"eve\"}|[\"name\"]",
            "delete|{\"id\":1,\"name\":\"eve\"}|NULL|NULL");
    assertThat(pipeline.warehouse.rows("SELECT * FROM tidemark.ChangeArchive"))
        .noneMatch(row -> row.contains("secret"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ID, Nmae  | Did you mean name?
          Name      | id is part of the table's key
          ID, Twice | Twice is a computed column
          ''        | `columns` is empty
          """)
  void aListThatCannotBeKeptIsRefused(String columns, String cause) {
    assertThat(archive(columns).cli("init").exitsWith(2).err()).contains(cause);
  }

  @Test
  void aListedColumnThatIsNotCapturedLeadsToEnable() {
    pipeline.source.execute("ALTER TABLE s.Account ADD City varchar(20)");

    assertThat(archive("ID, City").cli("init").exitsWith(1).err()).contains("`tidemark enable`");

    pipeline.cli("enable", "--apply").exitsWith(0);
    pipeline.init();
  }

  private TestPipeline archive(String columns) {
    return pipeline.define(
        "archive: {tables: [{table: s.Account, columns: [%s]}]}".formatted(columns));
  }
}
