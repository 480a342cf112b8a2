package io.tidemark.acceptance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.jdbc.Database;
import io.tidemark.model.Lsn;
import io.tidemark.protocol.InstanceRange;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.TableRead;
import io.tidemark.source.cdc.changes.Change;
import io.tidemark.source.cdc.changes.ChangeQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Change rows that others have published from real servers, put into a change table as they are.
 * They check our reading of CDC against something that the sandbox did not write.
 */
class PublishedRowsTest {
  private static final Lsn END = Lsn.parse("0x" + "F".repeat(20));

  @RegisterExtension static final Site site = new Site();

  /** From SQL Server 2025, in cmettler/fabricator-extension's docs/mssql-cdc.md. */
  @Test
  void anUpdateThatLosesItsLargeValueNetsUnderThatValue() {
    site.capture(
        "seen",
        "Orders",
        "ID int PRIMARY KEY, C2 int, Amount decimal(18,4), Notes nvarchar(max), C5 int");
    insert(
        "Orders",
        "ID, Amount, Notes",
        "0x0000002D00000580001D, 0x0000002D00000580001B, 2, 0x1F, 1, 1, 10.5000, 'first'",
        "0x0000002D00000580001D, 0x0000002D00000580001C, 2, 0x1F, 2, 2, 20.0000, NULL",
        "0x0000002D000005880003, 0x0000002D000005880002, 3, 0x04, 1, 1, 10.5000, NULL",
        "0x0000002D000005880003, 0x0000002D000005880002, 4, 0x04, 1, 1, 99.9999, 'first'",
        "0x0000002D000005900005, 0x0000002D000005900002, 1, 0x1F, 1, 2, 20.0000, NULL");
    define("Orders", "Notes", "Amount");

    assertThat(netted(Lsn.ZERO)).containsExactly("[first] 99.9999");
    assertThat(netted(Lsn.parse("0x0000002D00000580001D")))
        .containsExactlyInAnyOrder("[first] 89.4999", "[null] -20");
    assertThat(changes().get(2).before()).containsValue("first");
  }

  /** From Amazon RDS, in singer-io/tap-mssql's notes on reading the CDC log. */
  @Test
  void theHalvesOfAKeyChangeBothCountThoughTheyShareTheirPosition() {
    site.capture("seen", "Keys", "ID int PRIMARY KEY");
    insert(
        "Keys",
        "ID",
        "0x00000028000008570005, 0x00000028000008570002, 2, 0x01, NULL, 7",
        "0x00000028000008570005, 0x00000028000008570003, 2, 0x01, NULL, 8",
        "0x00000028000008570005, 0x00000028000008570004, 2, 0x01, NULL, 9",
        "0x00000028000008670006, 0x00000028000008670002, 1, 0x01, NULL, 4",
        "0x00000028000008670006, 0x00000028000008670002, 2, 0x01, NULL, 2");
    define("Keys", "ID", "Lines: 1");

    assertThat(netted(Lsn.ZERO))
        .containsExactlyInAnyOrder("[7] 1", "[8] 1", "[9] 1", "[4] -1", "[2] 1");
    assertThat(changes())
        .extracting(change -> change.operation().label())
        .containsExactly("insert", "insert", "insert", "delete", "insert");
  }

  /** The masks are from SQL Server 2008. They were published without positions or values. */
  @Test
  void aTwoByteMaskNamesTheFourthOfThirteenColumns() {
    site.capture(
        "seen",
        "Wide",
        IntStream.rangeClosed(1, 13).mapToObj(n -> "c" + n + " int").collect(joining(", ")));
    insert(
        "Wide",
        "c1",
        "0x00000001000000010001, 0x00000001000000010000, 2, 0x1FFF, NULL, 1",
        "0x00000001000000020001, 0x00000001000000020000, 4, 0x0008, NULL, 1",
        "0x00000001000000030001, 0x00000001000000030000, 1, 0x1FFF, NULL, 1");
    define("Wide", "c1", "c2");

    List<Change> changes = changes();

    assertThat(changes).extracting(change -> change.changed().size()).containsExactly(13, 1, 13);
    assertThat(changes.get(1).changed()).containsExactly("c4");
  }

  private static void insert(String table, String columns, String... rows) {
    for (String row : rows) {
      site.write(
          ("INSERT INTO cdc.seen_%s_CT (__$start_lsn, __$seqval, __$operation, __$update_mask,"
                  + " __$command_id, %s) VALUES (%s)")
              .formatted(table, columns, row));
    }
  }

  private static void define(String table, String dimension, String measure) {
    site.pipeline.define(
        "facts: [{table: fact.Seen, from: seen.%s, dimensions: [%s], measures: [%s]}]"
            .formatted(table, dimension, measure));
  }

  private static List<String> netted(Lsn after) {
    List<String> rows = new ArrayList<>();
    try (Database source = site.openSource()) {
      InputQuery input = site.inputs(source).get(0);
      source.call(
          sql ->
              TableRead.of(
                      sql.dialect(),
                      input,
                      row ->
                          rows.add(
                              row.key()
                                  + " "
                                  + row.measure(0).stripTrailingZeros().toPlainString()))
                  .readChanges(sql, input.table().instances().get(0), after, END, true));
    }
    return rows;
  }

  private static List<Change> changes() {
    List<Change> changes = new ArrayList<>();
    try (Database source = site.openSource()) {
      InputQuery input = site.inputs(source).get(0);
      InstanceRange all =
          new InstanceRange(input.table().instances().get(0).identity(), Lsn.ZERO, END);
      source.run(sql -> new ChangeQuery(input.table(), List.of(all), false).all(sql, changes::add));
    }
    return changes;
  }
}
