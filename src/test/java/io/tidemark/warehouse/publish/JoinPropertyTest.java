package io.tidemark.warehouse.publish;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Seeds;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random transactions on lines and two parents, with failures and resyncs. One parent is joined on
 * two columns that are not its key, so a line can match it several times or not at all.
 */
class JoinPropertyTest {
  private static final long SEED = Seeds.seed();
  private static final int ROUNDS = 8;
  private static final int TRANSACTIONS_PER_ROUND = 30;

  private static final String FACT =
      """
      facts:
        - table: fact.Joined
          from: s.Lines
          where: Amount IS NULL OR Amount <> 3
          dimensions: [Product]
          measures: [Amount, {Lines: 1}]
          join:
            - from: s.Orders
              key: {OrderID: ID}
              where: Status <> 0
              dimensions: [Person]
            - from: s.Rates
              key: [Product, {Zone: Region}]
              dimensions: [Band]
      """;

  private static final String SOURCE_JOIN =
      """
      SELECT l.Product, Person, Band, COALESCE(SUM(Amount), 0), COUNT(*)
      FROM s.Lines l JOIN s.Orders o ON o.ID = l.OrderID
      JOIN s.Rates r ON r.Product = l.Product AND r.Region = l.Zone
      WHERE (Amount IS NULL OR Amount <> 3) AND Status <> 0 GROUP BY l.Product, Person, Band\
      """;

  /** Each table's columns, and how many different values each takes. */
  private static final Map<String, Map<String, Integer>> TABLES =
      new TreeMap<>(
          Map.of(
              "Lines", new TreeMap<>(Map.of("OrderID", 8, "Product", 3, "Zone", 2, "Amount", 9)),
              "Orders", new TreeMap<>(Map.of("Person", 3, "Status", 5)),
              "Rates", new TreeMap<>(Map.of("Product", 3, "Region", 2, "Band", 2))));

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create().awkward().define(FACT);

  private final Random random = new Random(SEED);

  @ParameterizedTest
  @ValueSource(strings = {"never", "always"})
  void theFactsAlwaysEqualTheSourcesJoin(String recompute) {
    pipeline.tune("recompute", recompute);
    pipeline.source.execute(
        """
        CREATE SCHEMA s;
        CREATE TABLE s.Lines (ID int PRIMARY KEY, OrderID int, Product int, Zone varchar(5), Amount decimal(9,2));
        CREATE TABLE s.Orders (ID bigint PRIMARY KEY, Person int, Status int);
        CREATE TABLE s.Rates (ID int PRIMARY KEY, Product smallint, Region varchar(9), Band int)\
        """,
        "CALL sys.sp_cdc_enable_db()");
    TABLES
        .keySet()
        .forEach(
            table ->
                pipeline.source.execute(
                    "CALL sys.sp_cdc_enable_table('s', '" + table + "', NULL)"));
    write();
    pipeline.parallelism(2).tune("slice-rows", "100").init().start().awaitPublished();

    int roundsWithFacts = 0;
    for (int round = 0; round < ROUNDS; round++) {
      write();
      disturb(round);
      write();
      // A resync that still waited at the next restart would take in ordinary changes too.
      pipeline.eventually(
          () ->
              assertThat(pipeline.warehouse.count("tidemark.Resync WHERE NumRecords IS NULL"))
                  .isZero());
      pipeline.assertSame(
          SOURCE_JOIN, "SELECT Product, Person, Band, Amount, Lines FROM fact.Joined_Current");
      roundsWithFacts += pipeline.source.rows(SOURCE_JOIN).isEmpty() ? 0 : 1;
    }

    pipeline.cli("verify").exitsWith(0);
    assertThat(pipeline.warehouse.rows("SELECT NumRecords FROM tidemark.Resync"))
        .containsExactly("0", "0");
    pipeline.assertAuditAgrees("fact.Joined");
    assertThat(roundsWithFacts).as("rounds that compared something").isGreaterThan(ROUNDS / 2);
  }

  private void disturb(int round) {
    switch (round % 4) {
      case 0 -> pipeline.cli("resync").exitsWith(0);
      case 1 -> pipeline.failTasks();
      case 2 ->
          pipeline.warehouse.execute(
              "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name ="
                  + " 'tidemark' AND datname = current_database()");
      default -> {
        pipeline.stop();
        pipeline.start();
      }
    }
  }

  private void write() {
    pipeline.source.execute(
        Stream.generate(this::transaction).limit(TRANSACTIONS_PER_ROUND).toArray(String[]::new));
  }

  private String transaction() {
    return Stream.generate(this::statement)
        .limit(1 + random.nextInt(6))
        .collect(joining("; ", "BEGIN; ", random.nextInt(10) == 0 ? "; ROLLBACK" : "; COMMIT"));
  }

  private String statement() {
    String table = List.copyOf(TABLES.keySet()).get(random.nextInt(TABLES.size()));
    Map<String, Integer> columns = TABLES.get(table);
    int id = random.nextInt(table.equals("Lines") ? 60 : 10);
    String column = List.copyOf(columns.keySet()).get(random.nextInt(columns.size()));
    return switch (random.nextInt(6)) {
      case 0 -> "DELETE FROM s.%s WHERE ID = %s".formatted(table, id);
      case 1, 2 ->
          "UPDATE s.%s SET %s = %s WHERE ID IN (%s, %s)"
              .formatted(table, column, value(columns.get(column)), id, id + 1);
      default ->
          "INSERT INTO s.%s (ID, %s) VALUES (%s, %s) ON CONFLICT DO NOTHING"
              .formatted(
                  table,
                  String.join(", ", columns.keySet()),
                  id,
                  columns.values().stream().map(this::value).collect(joining(", ")));
    };
  }

  private String value(int distinct) {
    return random.nextInt(12) == 0 ? "NULL" : "'" + random.nextInt(distinct) + "'";
  }
}
