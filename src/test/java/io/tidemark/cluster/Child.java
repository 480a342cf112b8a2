package io.tidemark.cluster;

import static io.tidemark.cluster.FlinkRest.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.testing.TestLogin;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process that a test has started, with all its output in a file. */
final class Child implements AutoCloseable {
  private final Process process;
  private final Path log;

  private Child(Process process, Path log) {
    this.process = process;
    this.log = log;
  }

  static Child start(Path logs, Map<String, String> environment, List<String> command) {
    try {
      Path log = Files.createTempFile(logs, Path.of(command.get(0)).getFileName() + "-", ".out");
      ProcessBuilder builder =
          TestLogin.passOn(new ProcessBuilder(command))
              .redirectErrorStream(true)
              .redirectOutput(log.toFile());
      builder.environment().putAll(environment);
      Process process = builder.start();
      process.getOutputStream().close();
      return new Child(process, log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String output() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for output that matches, and returns the pattern's group. */
  String awaitOutput(String regex) {
    Pattern pattern = Pattern.compile(regex);
    await(regex + " in " + log)
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(300))
        .until(() -> !process.isAlive() || pattern.matcher(output()).find());
    Matcher matcher = pattern.matcher(output());
    assertThat(matcher.find()).as("%s in:%n%s", regex, output()).isTrue();
    return matcher.group(1);
  }

  /** Waits for the end, and returns the output. */
  String exitsWith(int code) {
    try {
      await("the end of " + log)
          .atMost(PATIENCE.multipliedBy(2))
          .pollInterval(Duration.ofMillis(100))
          .until(() -> !process.isAlive());
    } finally {
      close();
    }
    assertThat(process.exitValue()).as("exit code of:%n%s", output()).isEqualTo(code);
    return output();
  }

  long pid() {
    return process.pid();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  void freeze() {
    signal("STOP");
  }

  void wake() {
    signal("CONT");
  }

  private void signal(String name) {
    start(log.getParent(), Map.of(), List.of("bash", "-c", "kill -" + name + " " + pid()))
        .exitsWith(0);
  }

  /** As {@code kill -9} does. */
  void kill() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public void close() {
    if (process.isAlive()) {
      kill();
    }
  }
}
