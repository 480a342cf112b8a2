package io.tidemark.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Scratch;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * A JobManager and two TaskManagers, started by the scripts of Apache's distribution with the
 * settings in flink-conf/, and a ZooKeeper in this process. Its logs stay in the build folder.
 */
final class FlinkCluster implements AutoCloseable {
  static final Path TARGET =
      Path.of(System.getProperty("tidemark.target", "target")).toAbsolutePath();

  static final String FLINK_1 = System.getProperty("tidemark.flink1", "1.20.1");
  static final String FLINK_2 = System.getProperty("tidemark.flink2", "2.3.0");

  /** Keeps apart the logs of tests that run side by side. */
  private static final String LOGS_SUFFIX = System.getProperty("tidemark.logsSuffix", "");

  private static final String LOOPBACK = "127.0.0.1";
  private static final int TASK_MANAGERS = 2;

  /**
   * What a process ends with, before it has seen any job, if a busy machine starts it too slowly.
   */
  private static final String SLOW_START = "Could not create actor system";

  /** Small, quick to recover, and patient with a busy machine. */
  private static final String TEST_SETTINGS =
      """
      execution.checkpointing.min-pause: 400ms
      restart-strategy.exponential-delay.initial-backoff: 100ms
      restart-strategy.exponential-delay.max-backoff: 500ms
      heartbeat.interval: 1s
      heartbeat.timeout: 60s
      pekko.ask.timeout: 60s
      high-availability.zookeeper.client.session-timeout: 15s
      jobmanager.memory.process.size: 900m
      taskmanager.memory.process.size: 1200m
      rest.bind-port: 0
      web.submit.enable: true
      web.refresh-interval: 200
      metrics.fetcher.update-interval: 1s
      env.java.opts.taskmanager: -XX:SoftRefLRUPolicyMSPerMB=0
      """;

  final Path home;
  final Path storage = Scratch.directory();
  final Path logs;

  private final List<String> jobManagerCommand;
  private final TestingServer zooKeeper;
  private final Map<String, Child> taskManagers = new ConcurrentSkipListMap<>();
  private volatile Child jobManager;
  private FlinkRest rest;
  private int taskManagersStarted;

  /** Returns at once, so that other things can start meanwhile. {@link #rest} waits. */
  static FlinkCluster session(String release) throws Exception {
    return new FlinkCluster(release, "session", List.of("jobmanager.sh", "start-foreground"), null);
  }

  /** Runs the jar from usrlib/, with the command that the Compose file gives its JobManager. */
  static FlinkCluster application(String release, Path jar, String pipelineFile) throws Exception {
    return new FlinkCluster(
        release,
        "application",
        List.of(
            "standalone-job.sh",
            "start-foreground",
            "--job-classname",
            "io.tidemark.flink.TidemarkJob",
            "--pipeline",
            pipelineFile),
        jar);
  }

  private FlinkCluster(String release, String mode, List<String> jobManagerCommand, Path userJar)
      throws Exception {
    this.jobManagerCommand = jobManagerCommand;
    home = Path.of(System.getProperty("user.home"), ".cache", "tidemark", "flink-" + release);
    assertThat(home.resolve("bin/flink")).as("Flink, which .ci/install-flink installs").exists();
    logs = TARGET.resolve("cluster-logs").resolve(release + "-" + mode + LOGS_SUFFIX);
    Scratch.delete(logs);
    Files.createDirectories(logs);
    zooKeeper = startZooKeeper();
    configure();
    linkLibraries(userJar);
    jobManager = start(jobManagerCommand);
    while (taskManagers.size() < TASK_MANAGERS) {
      startTaskManager();
    }
  }

  private TestingServer startZooKeeper() throws Exception {
    Map<String, Object> settings =
        Map.of("clientPortAddress", LOOPBACK, "admin.enableServer", "false", "forceSync", "no");
    return new TestingServer(
        new InstanceSpec(
            storage.resolve("zookeeper").toFile(),
            -1,
            -1,
            -1,
            true,
            -1,
            1000,
            -1,
            settings,
            LOOPBACK),
        true);
  }

  private void configure() throws IOException {
    Path conf = storage.resolve("conf");
    FileUtils.copy(
        new org.apache.flink.core.fs.Path(Path.of("flink-conf").toUri()),
        new org.apache.flink.core.fs.Path(conf.toUri()),
        false);
    DumperOptions block = new DumperOptions();
    block.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    Yaml yaml = new Yaml(block);
    Map<String, Object> settings = yaml.load(Files.readString(conf.resolve("config.yaml")));
    settings.replaceAll(
        (key, value) ->
            value
                .toString()
                .replace("/var/lib/flink", storage.toString())
                .replace("localhost", LOOPBACK));
    settings.putAll(yaml.<Map<String, Object>>load(TEST_SETTINGS));
    settings.put("high-availability.zookeeper.quorum", zooKeeper.getConnectString());
    for (String key : List.of("io.tmp.dirs", "web.tmpdir", "env.pid.dir")) {
      settings.put(key, storage.toString());
    }
    Files.writeString(conf.resolve("config.yaml"), yaml.dump(settings));
  }

  /** Flink looks for usrlib/ beside lib/, and the installation is shared. */
  private void linkLibraries(Path userJar) throws IOException {
    Path lib = Files.createDirectory(storage.resolve("lib"));
    try (Stream<Path> jars = Files.list(home.resolve("lib"))) {
      for (Path jar : jars.toList()) {
        Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar);
      }
    }
    if (userJar != null) {
      Files.copy(userJar, Files.createDirectory(storage.resolve("usrlib")).resolve("tidemark.jar"));
    }
  }

  /** For Flink's processes, and for whatever calls the flink command. */
  Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>(Databases.ENVIRONMENT);
    // Flink's scripts start further JVMs of their own, and starting JVMs is most of the suite's
    // time.
    environment.put(
        "JAVA_TOOL_OPTIONS",
        "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-PrintWarnings -Xverify:none");
    environment.put("FLINK_HOME", home.toString());
    environment.put("FLINK_CONF_DIR", storage.resolve("conf").toString());
    environment.put("FLINK_LIB_DIR", storage.resolve("lib").toString());
    environment.put("FLINK_LOG_DIR", logs.toString());
    environment.put("XDG_STATE_HOME", storage.resolve("submitted jobs").toString());
    return environment;
  }

  private Child start(List<String> script) {
    List<String> command = new ArrayList<>(script);
    command.set(0, home.resolve("bin").resolve(script.get(0)).toString());
    return Child.start(logs, environment(), command);
  }

  private void startTaskManager() {
    String id = "worker-" + ++taskManagersStarted;
    taskManagers.put(
        id,
        start(
            List.of("taskmanager.sh", "start-foreground", "-D", "taskmanager.resource-id=" + id)));
  }

  /** Waits, after a start or a kill, until the cluster is whole. */
  FlinkRest rest() {
    if (rest == null) {
      while (jobManager
          .awaitOutput("(Web frontend listening|" + SLOW_START + ")")
          .equals(SLOW_START)) {
        jobManager.close();
        jobManager = start(jobManagerCommand);
      }
      rest =
          new FlinkRest(
              URI.create(
                  jobManager.awaitOutput("Web frontend listening at (http://[0-9.:]+[0-9])")));
      FlinkRest.patiently("both TaskManagers; see " + logs)
          .untilAsserted(
              () -> {
                replaceSlowStarters();
                assertThat(rest.get("/taskmanagers").findValuesAsText("id"))
                    .hasSameElementsAs(taskManagerIds());
              });
    }
    return rest;
  }

  private void replaceSlowStarters() {
    for (String id : taskManagerIds()) {
      if (!taskManager(id).isAlive() && taskManager(id).output().contains(SLOW_START)) {
        taskManagers.remove(id);
        startTaskManager();
      }
    }
  }

  List<String> taskManagerIds() {
    return List.copyOf(taskManagers.keySet());
  }

  Child taskManager(String id) {
    return taskManagers.get(id);
  }

  /** Starts another in its place, as a supervisor would. */
  void killTaskManager(String id) {
    taskManagers.remove(id).kill();
    startTaskManager();
    rest = null;
  }

  /** Starts another in its place, and waits until that has found the job through ZooKeeper. */
  void killJobManager(String job) {
    jobManager.kill();
    jobManager = start(jobManagerCommand);
    rest = null;
    FlinkRest.patiently("the job to be recovered")
        .untilAsserted(() -> assertThat(rest().liveJobs()).contains(job));
  }

  @Override
  public void close() {
    taskManagers.values().forEach(Child::close);
    jobManager.close();
    IOUtils.closeQuietly(zooKeeper);
    Scratch.delete(storage);
  }
}
