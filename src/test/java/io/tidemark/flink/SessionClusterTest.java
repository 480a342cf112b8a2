package io.tidemark.flink;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.net.URL;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.FlinkUserCodeClassLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job that brings its own drivers leaves nothing of them in a cluster that outlives it. */
class SessionClusterTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  /** DriverManager shows a driver only to classes of its own loader, so this is loaded there. */
  public static final class OwnDrivers implements Callable<List<String>> {
    @Override
    public List<String> call() {
      List<String> names = new ArrayList<>();
      for (java.sql.Driver driver : Collections.list(DriverManager.getDrivers())) {
        if (driver.getClass().getClassLoader() == getClass().getClassLoader()) {
          names.add(driver.getClass().getName());
        }
      }
      return names;
    }
  }

  @Test
  void theDriversAndTheirThreadsGoWithTheJob() throws Exception {
    pipeline.init();
    Set<Thread> timersBefore = threads("PostgreSQL-JDBC-SharedTimer");
    JobGraph graph = graphWithItsOwnClasses();
    try (MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .withRandomPorts()
                .setCommonBindAddress("127.0.0.1")
                .build())) {
      cluster.start();
      cluster.submitJob(graph).get();
      pipeline.awaitPublished();
      ClassLoader job = threads("tidemark-sales").iterator().next().getContextClassLoader();
      Class<?> probe = job.loadClass(OwnDrivers.class.getName());
      assertThat(probe.getClassLoader()).isInstanceOf(FlinkUserCodeClassLoader.class);
      Callable<?> drivers = (Callable<?>) probe.getConstructor().newInstance();
      assertThat(drivers.call().toString()).contains("org.postgresql.Driver");
      Set<Thread> timers = threads("PostgreSQL-JDBC-SharedTimer");
      timers.removeAll(timersBefore);
      assertThat(timers).isNotEmpty();

      cluster.cancelJob(graph.getJobID()).get();

      pipeline.eventually(() -> assertThat(drivers.call()).isEqualTo(List.of()));
      pipeline.eventually(() -> assertThat(timers).noneMatch(Thread::isAlive));
      // This also shows that the process's own driver still works.
      Leftovers.assertNone(pipeline);
    }
  }

  private JobGraph graphWithItsOwnClasses() {
    StreamExecutionEnvironment env =
        new StreamExecutionEnvironment(
            Configuration.fromMap(
                Map.of("execution.checkpointing.interval", "50ms", "parallelism.default", "1")));
    Topology.build(env, pipeline.read(), false);
    JobGraph graph = env.getStreamGraph().getJobGraph();
    List<URL> jar =
        Stream.of(
                Topology.class,
                OwnDrivers.class,
                org.postgresql.Driver.class,
                SQLServerDriver.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toList();
    graph.setClasspaths(jar);
    return graph;
  }

  private static Set<Thread> threads(String prefix) {
    Set<Thread> threads = new HashSet<>(Thread.getAllStackTraces().keySet());
    threads.removeIf(thread -> !thread.getName().startsWith(prefix));
    return threads;
  }
}
