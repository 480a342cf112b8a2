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
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every kind of fault once, and as many more as {@code -Dtidemark.faults} asks for, in the order
 * that {@code -Dtidemark.seed} gives. The seed fixes the faults, but not their timing.
 */
@Tag("cluster")
class SoakIT {
  private static final int FAULTS_BETWEEN_COMPARISONS = 10;

  @RegisterExtension final Deployment deployment = new Deployment();

  @Test
  void mixedFaultsChangeNoTotalAndLeaveNothingBehind(@TempDir Path scratch) throws Exception {
    deployment
        .tune("publish", System.getProperty("tidemark.publish", "at-checkpoint"))
        .tune("query-timeout", "8s")
        .tune("lock-timeout", "500ms")
        .tune("writer-timeout", "3s")
        .tune("slice-rows", "50");
    Random random = new Random(deployment.seed);
    Faults faults = new Faults(deployment, deployment.submit("-p", "2"), random, scratch);
    List<Fault> plan = plan(faults.all(), Integer.getInteger("tidemark.faults", 0), random);

    Instant start = Instant.now();
    Map<String, Integer> counts = new TreeMap<>();
    for (int number = 1; number <= plan.size(); number++) {
      Fault fault = plan.get(number - 1);
      System.out.printf(
          "%4d s  %d/%d  %s%n", secondsSince(start), number, plan.size(), fault.name());
      fault.strike().run();
      deployment.awaitPublishing(faults.job());
      counts.merge(fault.name(), 1, Integer::sum);
      if (number % FAULTS_BETWEEN_COMPARISONS == 0) {
        deployment.assertTotalsMatch();
      }
    }
    deployment.assertTotalsMatch();
    assertNothingIsLeft(faults.job());

    counts.forEach((name, count) -> System.out.printf("%4d  %s%n", count, name));
    System.out.printf(
        "Seed %d: %d faults of %d kinds in %d s. The totals match, after %d publishes with rows.%n",
        deployment.seed,
        plan.size(),
        counts.size(),
        secondsSince(start),
        deployment.pipeline.warehouse.count("dim.Audit"));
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
              assertThat(deployment.toSource.connections()).isZero();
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
