package io.tidemark.cli;

import static io.tidemark.testing.Items.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.testing.Cli;
import io.tidemark.testing.Items;
import io.tidemark.testing.Seeds;
import io.tidemark.testing.TestPipeline;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code tidemark changes}, which needs neither a job nor a warehouse. */
class ChangesCommandTest {
  @RegisterExtension final TestPipeline pipeline = Items.pipeline();

  @Test
  void listsAllChangesOrTheNetOnesBetweenAnyBounds() {
    pipeline.source.execute(Items.INSERT_TWO, Items.UPDATE_FIRST);
    Items.awaitNextTick(pipeline);
    OffsetDateTime beforeDelete = OffsetDateTime.now(ZoneOffset.ofHours(9));
    String onSourceClock = pipeline.source.value("SELECT GETDATE()");
    pipeline.source.execute(Items.DELETE_SECOND);
    pipeline.awaitCaptured();

    List<String> table = changes().out().lines().toList();
    assertThat(table.get(0)).matches("LSN {21}COMMITTED {16}OPERATION  KEY   VALUES");
    assertThat(table.stream().skip(1).map(line -> line.substring(49)))
        .containsExactly(
            "insert     id=1  id=1, name=\"bolt\", price=1.50",
            "insert     id=2  id=2, name=\"nut\", price=0.25",
            "update     id=1  price: 1.50 -> 1.75",
            "delete     id=2  id=2, name=\"nut\", price=0.25");
    assertThat(changes("--json").out().lines().toList().get(2))
        .endsWith(
            """
            "operation":"update","key":{"id":1},"before":{"id":1,"name":"bolt","price":1.50},\
            "after":{"id":1,"name":"bolt","price":1.75},"changedColumns":["price"],\
            "login":null,"user":null,"reason":null}\
            """);
    assertThat(changes("--net").out().lines().skip(1))
        .singleElement()
        .asString()
        .endsWith("insert     id=1  id=1, name=\"bolt\", price=1.75");

    List<JsonNode> all = Items.changes(pipeline, TABLE);
    String updateLsn = all.get(2).get("lsn").asText();
    String updateTime = all.get(2).get("commitTime").asText();
    String deleteLsn = all.get(3).get("lsn").asText();
    String deleteTime = all.get(3).get("commitTime").asText();
    for (String from : List.of(onSourceClock, beforeDelete.toString(), deleteTime, deleteLsn)) {
      assertThat(events("--from", from)).as(from).containsExactly("delete 2");
      assertThat(events("--net", "--from", from)).as(from).containsExactly("delete 2");
    }
    assertThat(events("--to", updateTime)).containsExactly("insert 1", "insert 2", "update 1");
    assertThat(events("--net", "--to", updateLsn)).containsExactly("insert 2", "insert 1");
    assertThat(events("--from", updateLsn, "--to", updateLsn)).containsExactly("update 1");
    assertThat(events("--to", deleteTime.substring(0, 10))).hasSize(4);
    assertThat(changes("--to", "9999-12-31").err()).contains("Capture has got as far as");
    assertThat(refused(2, "--from", deleteLsn, "--to", updateLsn)).contains("--from is after --to");
    assertThat(refused(2, "--from", deleteTime, "--to", updateTime)).contains("is after --to");
  }

  @Test
  void aRangeOutsideWhatIsKeptIsRefusedWithTheRangeThatIs() {
    pipeline.source.execute(Items.INSERT_TWO);
    pipeline.awaitCaptured();
    JsonNode insert = Items.changes(pipeline, TABLE).get(0);
    String low = Items.purge(pipeline, Items.INSTANCE);
    String available = "CDC has the changes to shop.items from " + low + " (";

    for (String purged :
        List.of(
            insert.get("lsn").asText(), insert.get("commitTime").asText(), "0001-01-01", "3d")) {
      assertThat(refused(1, "--from", purged)).contains("before the oldest change", available);
      assertThat(refused(1, "--to", purged)).contains("before the oldest change", available);
    }
    assertThat(refused(1, "--to", "0x" + "F".repeat(20))).contains("is beyond", available);
    assertThat(refused(1, "--from", LocalDateTime.now(ZoneOffset.UTC).plusDays(2).toString()))
        .contains("in the future", available);
    assertThat(changes().out()).isEmpty();
    assertThat(changes("--from", low).err()).contains("No changes.", available);

    for (String nonsense : List.of("yesterday", "0x2D", "2024-02-30", "2024-03-01T25:00", "")) {
      assertThat(refused(2, "--from", nonsense)).contains("'" + nonsense + "' is no LSN");
    }
    assertThat(refused(2, "--source-zone", "Mars")).contains("'Mars' is no zone");
    assertThat(refused(2, "--source-zone", "+13:45")).contains("The source's clock is at offset");
    assertThat(pipeline.cli("changes", "items").exitsWith(2).err())
        .contains("no table dbo.items", "Did you mean shop.items?");
    assertThat(pipeline.cli("changes", "[shop").exitsWith(2).err()).contains("brackets");
    pipeline.source.execute("CREATE TABLE shop.Plain (id int)");
    assertThat(pipeline.cli("changes", "shop.Plain").exitsWith(1).err())
        .contains("does not have CDC on");
  }

  @Test
  void netChangesAreThoseOfTheServersOwnFunction() {
    pipeline.awkward();
    pipeline.source.execute("INSERT INTO shop.Items SELECT n, 'x', n FROM generate_series(0, 9) n");
    Random random = new Random(Seeds.seed());
    List<String> writes = new ArrayList<>();
    for (int i = 0; i < 360; i++) {
      writes.add(
          List.of(
                  "INSERT INTO shop.Items VALUES (%1$s, 'new', %2$s) ON CONFLICT DO NOTHING",
                  "UPDATE shop.Items SET price = price + %2$s WHERE id = %1$s",
                  "DELETE FROM shop.Items WHERE id = %1$s",
                  "UPDATE shop.Items SET id = %2$s WHERE id = %1$s"
                      + " AND NOT EXISTS (SELECT FROM shop.Items WHERE id = %2$s)")
              .get(random.nextInt(4))
              .formatted(random.nextInt(20), random.nextInt(20)));
    }
    pipeline.source.execute(writes.toArray(String[]::new));
    pipeline.awaitCaptured();
    List<String> lsns =
        Items.changes(pipeline, TABLE).stream().map(line -> line.get("lsn").asText()).toList();

    for (int start = 0; start < lsns.size() - 30; start += 25) {
      String from = lsns.get(start);
      String to = lsns.get(start + 30);
      assertThat(
              Items.changes(pipeline, TABLE, "--net", "--from", from, "--to", to).stream()
                  .map(
                      line -> {
                        JsonNode row = line.get(line.get("after").isNull() ? "before" : "after");
                        return event(line) + "|" + row.get("price").asInt();
                      }))
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(
              pipeline.source.rows(
                  """
                  SELECT CASE __$operation WHEN 1 THEN 'delete ' WHEN 2 THEN 'insert '
                    ELSE 'update ' END || id, price
                  FROM cdc.fn_cdc_get_net_changes_shop_Items('\\x%s', '\\x%s', 'all')\
                  """
                      .formatted(from.substring(2), to.substring(2))));
    }
    assertThat(changes().out().lines()).hasSizeGreaterThan(101).hasSize(lsns.size() + 1);
  }

  @Test
  void namesChangedColumnsBeyondTheEighthAndKeepsLargeValuesWhole() {
    Items.createWide(pipeline);
    pipeline.source.execute(
        "INSERT INTO shop.Wide (id, notes, photo) VALUES (1, repeat('long ', 2000), '\\xCAFE')");
    List<String> columns = List.of("c2", "c8", "c9", "c16", "c17");
    columns.forEach(column -> pipeline.source.execute("UPDATE shop.Wide SET " + column + " = 1"));
    pipeline.source.execute("UPDATE shop.Wide SET notes = NULL, c3 = 3");
    pipeline.awaitCaptured();

    List<JsonNode> updates = Items.changes(pipeline, "shop.Wide").subList(1, 7);
    for (int i = 0; i < columns.size(); i++) {
      JsonNode update = updates.get(i);
      assertThat(update.get("changedColumns")).hasToString("[\"" + columns.get(i) + "\"]");
      assertThat(update.at("/before/notes").asText()).isEqualTo("long ".repeat(2000));
      assertThat(update.at("/before/photo").asText()).isEqualTo("0xCAFE");
    }
    assertThat(updates.get(5).get("changedColumns")).hasToString("[\"c3\",\"notes\"]");
    assertThat(pipeline.cli("changes", "shop.Wide").out().strip())
        .endsWith("c3: NULL -> 3, notes: \"" + "long ".repeat(40) + "\"... -> NULL");
  }

  @Test
  void readsThroughTwoInstancesAndInventsNoNullForADroppedColumn() {
    pipeline.source.execute(
        Items.INSERT_TWO,
        "ALTER TABLE shop.Items DROP COLUMN name, ADD COLUMN stock int",
        Items.UPDATE_FIRST,
        "CALL sys.sp_cdc_enable_table('shop', 'Items', NULL, 'items_v2')",
        "UPDATE shop.Items SET stock = 7 WHERE id = 1");
    pipeline.awaitCaptured();

    assertThat(Items.changes(pipeline, TABLE).stream().map(line -> line.get("after").toString()))
        .containsExactly(
            "{\"id\":1,\"name\":\"bolt\",\"price\":1.50}",
            "{\"id\":2,\"name\":\"nut\",\"price\":0.25}",
            "{\"id\":1,\"price\":1.75}",
            "{\"id\":1,\"price\":1.75,\"stock\":7}");
    assertThat(events("--net")).containsExactly("insert 2", "insert 1");
  }

  @Test
  void oddNamesAndValuesStayTextInATableWithoutAKey() {
    String table = "[SHOP].[Odd \"log\"; --]";
    pipeline.source.execute(
        "CREATE TABLE shop.\"Odd \"\"log\"\"; --\" (\"a ? %s\" varchar(50), at timestamp, f"
            + " float8)",
        "CALL sys.sp_cdc_enable_table('shop', '[Odd \"log\"; --]', NULL, 'odd')",
        "INSERT INTO shop.\"Odd \"\"log\"\"; --\""
            + " VALUES (E'a\\n\\x1b[2J\\u009b\\u202e😀', '2024-03-31 02:30', 'NaN')");
    pipeline.awaitCaptured();

    assertThat(pipeline.cli("changes", table).exitsWith(0).out().strip())
        .hasLineCount(2)
        .endsWith(
            "a ? %s=\"a\\n\\u001B[2J\\u009B\\u202E😀\", at=\"2024-03-31T02:30:00\", f=\"NaN\"");
    assertThat(Items.changes(pipeline, table).get(0).at("/after/a ? %s").asText())
        .isEqualTo("a\n\033[2J\233" + (char) 0x202E + "😀");
    assertThat(pipeline.cli("changes", table, "--net").exitsWith(1).err())
        .contains("CDC knows no key");
  }

  @Test
  void printsWhileItReadsAndSaysIfCleanupOvertookIt() {
    pipeline.source.execute("INSERT INTO shop.Items SELECT generate_series(1, 5000)");
    pipeline.awaitCaptured();
    AtomicLong openReads = new AtomicLong(-1);
    StringWriter err = new StringWriter();
    PrintWriter slowReader =
        new PrintWriter(Writer.nullWriter()) {
          @Override
          public void println(String line) {
            if (openReads.get() < 0) {
              openReads.set(
                  pipeline.source.count(
                      "pg_stat_activity WHERE datname = DB_NAME() AND application_name = 'tidemark'"
                          + " AND state = 'idle in transaction'"));
              Items.purge(pipeline, Items.INSTANCE);
            }
          }
        };

    int exitCode =
        Main.commandLine()
            .setOut(slowReader)
            .setErr(new PrintWriter(err))
            .execute("changes", TABLE, "-f", pipeline.file().toString());

    assertThat(openReads).as("reads under way at the first line").hasValue(1);
    assertThat(exitCode).isOne();
    assertThat(err.toString()).contains("Cleanup purged part of the range during the read");
  }

  private Cli run(String... options) {
    return pipeline.cli(
        Stream.concat(Stream.of("changes", TABLE), Stream.of(options)).toArray(String[]::new));
  }

  private Cli changes(String... options) {
    return run(options).exitsWith(0);
  }

  private String refused(int exitCode, String... options) {
    Cli outcome = run(options).exitsWith(exitCode);
    assertThat(outcome.out()).isEmpty();
    return outcome.err();
  }

  private List<String> events(String... options) {
    return Items.changes(pipeline, TABLE, options).stream().map(ChangesCommandTest::event).toList();
  }

  private static String event(JsonNode line) {
    return line.get("operation").asText() + " " + line.at("/key/id");
  }
}
