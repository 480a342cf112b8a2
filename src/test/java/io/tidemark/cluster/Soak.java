package io.tidemark.cluster;

import static io.tidemark.cluster.FlinkRest.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.cluster.Faults.Fault;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * Every kind of fault once, and as many more as it is asked for, in the order that {@code
 * -Dtidemark.seed} gives. The seed fixes the faults, but not their timing.
 */
final class Soak {
  private static final int FAULTS_BETWEEN_COMPARISONS = 10;

  private final Deployment deployment;
  private final String publish;
  private final String firstJob;

  /** Starts the job. */
  Soak(Deployment deployment, String publish) {
    this.deployment = deployment;
    this.publish = publish;
    deployment
        .tune("publish", publish)
        .tune("query-timeout", "8s")
        .tune("lock-timeout", "500ms")
        .tune("writer-timeout", "3s")
        .tune("slice-rows", "50");
    firstJob = deployment.awaitPublishing(deployment.launch(2, null));
  }

  void run(int size, Path scratch) throws Exception {
    Random random = new Random(deployment.seed + publish.hashCode());
    Faults faults = new Faults(deployment, firstJob, random, scratch);
    List<Fault> plan = plan(faults.all(), size, random);

    Instant start = Instant.now();
    Map<String, LongSummaryStatistics> millis = new TreeMap<>();
    for (int number = 1; number <= plan.size(); number++) {
      Fault fault = plan.get(number - 1);
      System.out.printf(
          "%-13s %4d s  %d/%d  %s%n",
          publish, secondsSince(start), number, plan.size(), fault.name());
      Instant struck = Instant.now();
      fault.strike().run();
      deployment.awaitPublishing(faults.job());
      millis
          .computeIfAbsent(fault.name(), name -> new LongSummaryStatistics())
          .accept(Duration.between(struck, Instant.now()).toMillis());
      if (number % FAULTS_BETWEEN_COMPARISONS == 0) {
        deployment.assertTotalsMatch();
      }
    }
    deployment.assertTotalsMatch();
    deployment.assertNoFailure();

    millis.forEach(
        (name, times) ->
            System.out.printf(
                "%-13s %4d of %4.1f s  %s%n",
                publish, times.getCount(), times.getAverage() / 1000, name));
    System.out.printf(
        "%s, seed %d: %d faults of %d kinds in %d s, of which %d were kills, cuts or restores. The"
            + " totals match, after %d publishes with rows.%n",
        publish,
        deployment.seed,
        plan.size(),
        millis.size(),
        secondsSince(start),
        faults.killsCutsAndRestores().stream()
            .mapToLong(kind -> millis.get(kind.name()).getCount())
            .sum(),
        deployment.pipeline.warehouse.count("dim.Audit"));
    assertNothingIsLeft(faults.job());
  }

  private static List<Fault> plan(List<Fault> kinds, int size, Random random) {
    List<Fault> weighted =
        kinds.stream().flatMap(kind -> Collections.nCopies(kind.weight(), kind).stream()).toList();
    List<Fault> plan = new ArrayList<>(kinds);
    while (plan.size() < size) {
      plan.add(weighted.get(random.nextInt(weighted.size())));
    }
    Collections.shuffle(plan, random);
    return plan;
  }

  private static long secondsSince(Instant start) {
    return Duration.between(start, Instant.now()).toSeconds();
  }

  private void assertNothingIsLeft(String job) {
    deployment.stopWriter();
    patiently("empty staging").untilAsserted(() -> assertThat(deployment.stagedRows()).isZero());
    assertThat(jobThreads()).as("the threads of a running job").isNotEmpty();

    deployment.rest().cancel(job);

    String sessions =
        "SELECT state, query FROM pg_stat_activity WHERE usename = '" + Databases.LOGIN + "'";
    patiently("the job to let go of everything")
        .pollInterval(Duration.ofSeconds(1))
        .untilAsserted(
            () -> {
              assertThat(deployment.pipeline.source.rows(sessions)).isEmpty();
              assertThat(deployment.pipeline.warehouse.rows(sessions)).isEmpty();
              assertThat(deployment.sources).allMatch(source -> source.proxy.connections() == 0);
              assertThat(deployment.toWarehouse.connections()).isZero();
              assertThat(jobThreads()).isEmpty();
            });
  }

  private List<String> jobThreads() {
    return deployment.flink().taskManagerIds().stream()
        .flatMap(
            id ->
                deployment
                    .rest()
                    .get("/taskmanagers/" + id + "/thread-dump")
                    .findValuesAsText("threadName")
                    .stream())
        .filter(name -> name.matches("(?i).*(tidemark|jdbc|failsafe|Change tables).*"))
        .toList();
  }
}
