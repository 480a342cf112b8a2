package io.tidemark.admin;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.testing.Background;
import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import io.tidemark.testing.SalesWriter;
import io.tidemark.testing.Seeds;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A seeded mix of closes, reopenings, compaction, edits, resyncs and failures, under writes. */
class LifetimeTest {
  private static final int ROUNDS = 2;
  private static final String KEPT = "SELECT AuditID FROM tidemark.Publish";

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline().awkward();

  private final long seed = Seeds.seed();
  private final Random random = new Random(seed);
  private final Map<String, List<String>> totalsById = new HashMap<>();
  private String revenue = "Revenue";
  private int extraMeasures;
  private boolean table;

  /** The products below it are closed. */
  private int bound;

  /** Each closed product's totals in the source, when it was closed. */
  private final Map<Integer, List<String>> closed = new HashMap<>();

  @Test
  void keptAuditIdsAndClosedTotalsNeverMove() {
    pipeline.source.execute(Sales.insertMany(1, 40, 8));
    define("").init().start().awaitPublished();
    List<Runnable> actions = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      Collections.addAll(
          actions,
          this::close,
          this::reopen,
          this::compact,
          this::edit,
          this::resync,
          pipeline::failTasks);
    }
    Collections.shuffle(actions, random);
    actions.add(1, this::close);

    for (Runnable action : actions) {
      try (Background writer = SalesWriter.random(pipeline.source, random.nextLong())) {
        writer.awaitMore(12);
      }
      // The job may still be publishing those.
      action.run();
      assertTotals();
    }
    // A product is no period, so the writes to closed ones are booked nowhere until this accepts
    // them.
    close();
    compact();
    assertTotals();
    pipeline.cli("verify").exitsWith(0);
    assertThat(pipeline.warehouse.count("tidemark.Publish WHERE CompactedFrom IS NOT NULL"))
        .isPositive();
  }

  private void close() {
    bound = Math.min(8, bound + 1 + random.nextInt(2));
    pipeline
        .cli(
            "close",
            "--fact",
            "SalesDetail",
            "--dimension",
            "ProductID",
            "--before",
            "" + bound,
            "--allow-future",
            "--reseal")
        .exitsWith(0);
    IntStream.range(0, bound).forEach(product -> closed.computeIfAbsent(product, this::inSource));
  }

  private void reopen() {
    bound = random.nextInt(bound + 1);
    pipeline
        .cli("reopen", "--fact", "SalesDetail", "--from", "" + bound, "--apply", "--allow-purge")
        .exitsWith(0);
    closed.keySet().removeIf(product -> product >= bound);
  }

  /** Makes every eight publishes a day of the past. */
  private void compact() {
    pipeline.warehouse.execute(
        "UPDATE tidemark.Publish SET CommitTime = timestamptz '2020-01-01Z' + AuditID * interval '3"
            + " h', UtcOffset = 0");
    pipeline.cli("compact", "--older-than", "1d", "--apply").exitsWith(0);
  }

  private void edit() {
    pipeline.stop();
    String old = revenue;
    revenue = "Revenue" + random.nextInt(1000000);
    extraMeasures++;
    table = random.nextBoolean();
    define("    renamed: {%s: %s}\n".formatted(old, revenue))
        .cli("init", "--keep-closed-rows")
        .exitsWith(0);
    pipeline.start().awaitLoaded();
  }

  private void resync() {
    pipeline.cli("resync", "--fact", "SalesDetail").exitsWith(0);
    Stops.awaitResynced(pipeline.failTasks());
  }

  private TestPipeline define(String more) {
    String extra =
        IntStream.range(0, extraMeasures)
            .mapToObj(i -> ", Extra" + i + ": " + i)
            .collect(joining());
    return pipeline.define(
        Sales.FACT.replace("Revenue]", revenue + ": Revenue" + extra + "]")
            + (table ? "    current: table\n" : "")
            + more);
  }

  private void assertTotals() {
    pipeline.awaitPublished();
    for (int product = 0; product < 8; product++) {
      assertThat(inWarehouse("_Current", "ProductID = " + product))
          .as("product %s, closed before %s", product, bound)
          .isEqualTo(closed.containsKey(product) ? closed.get(product) : inSource(product));
    }
    List<String> kept = pipeline.warehouse.rows(KEPT);
    Runnable release = Db.keepConnections();
    for (String id : kept) {
      List<String> totals = inWarehouse("_AsOfAudit(" + id + ")", "true");
      assertThat(totals)
          .as("as of %s", id)
          .isEqualTo(totalsById.computeIfAbsent(id, any -> totals));
    }
    release.run();
    totalsById.keySet().stream()
        .filter(id -> !kept.contains(id))
        .forEach(
            id ->
                assertThatThrownBy(() -> inWarehouse("_AsOfAudit(" + id + ")", "true"))
                    .hasMessageContaining("compaction has removed"));
    totalsById.keySet().retainAll(kept);
  }

  private List<String> inSource(int product) {
    return pipeline.source.rows(
        "SELECT * FROM (%s) t WHERE ProductID = %s ORDER BY 1, 2, 3"
            .formatted(Sales.totals(Sales.TABLE), product));
  }

  private List<String> inWarehouse(String view, String condition) {
    return pipeline.warehouse.rows(
        "SELECT SalesPersonID, ProductID, SaleDate, Quantity, %1$s FROM fact.SalesDetail%2$s WHERE %3$s AND (Quantity <> 0 OR %1$s <> 0) ORDER BY 1, 2, 3"
            .formatted(revenue, view, condition));
  }
}
