package io.tidemark.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.testing.Cli;
import io.tidemark.testing.Scratch;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The archive under a path with spaces, run with a JRE's modules and not as root. {@code
 * -Dtidemark.java=DIR} runs it on another Java than the build's.
 */
final class Unpacked implements AutoCloseable {
  private static final String JAVA =
      System.getProperty("tidemark.java", System.getProperty("java.home"));
  private static final String JRE_MODULES = "java.se,jdk.unsupported,jdk.management,jdk.net";
  private static final List<String> AS_NOBODY =
      List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");

  private final Path root = Scratch.directory();
  private final List<Process> started = new ArrayList<>();
  private final Map<String, String> exported = new HashMap<>();
  private final List<String> asUser;

  final Path home;

  /** The commands' working and temporary folder. */
  final Path work;

  Unpacked() throws IOException {
    String name = "tidemark-" + System.getProperty("tidemark.version");
    Path archive = Path.of(System.getProperty("tidemark.target"), name + ".tar.gz");
    Path folder = Files.createDirectory(root.resolve("Program Files (new)"));
    assertThat(succeeds(List.of("tar", "-xzf", archive.toString(), "-C", folder.toString())))
        .as("unpacking %s", archive)
        .isTrue();
    home = folder.resolve(name);
    work = Files.createDirectory(root.resolve("work"));
    for (Path open : List.of(root, folder, work)) {
      Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxrwxrwx"));
    }
    // Only root can become someone else, and its Java may be in a folder that others cannot read.
    boolean canSwitch =
        succeeds(
            List.of("sh", "-c", String.join(" ", AS_NOBODY) + " test -x \"$0/bin/java\"", JAVA));
    asUser = canSwitch ? AS_NOBODY : List.of();
  }

  record Running(Process process, Path out, Path err) {
    /** Waits for the pattern in the output, and returns its first group. */
    String awaitOutput(String pattern) throws IOException {
      Pattern wanted = Pattern.compile(pattern);
      await(pattern)
          .atMost(TestPipeline.PATIENCE)
          .until(() -> !process.isAlive() || wanted.matcher(Files.readString(out)).find());
      Matcher found = wanted.matcher(Files.readString(out));
      assertThat(found.find()).as("%s, after:%n%s", pattern, Files.readString(err)).isTrue();
      return found.group(1);
    }

    Cli awaitExit() throws IOException {
      await("the command to end").atMost(TestPipeline.PATIENCE).until(() -> !process.isAlive());
      return new Cli(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    /** By SIGTERM, which takes Ctrl-C's path. A build in the background has SIGINT ignored. */
    Cli stop() throws IOException {
      process.destroy();
      return awaitExit();
    }
  }

  void export(String variable, String value) {
    exported.put(variable, value);
  }

  Running start(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(asUser);
    command.add(home.resolve("bin/tidemark").toString());
    command.addAll(List.of(arguments));
    Path out = Files.createTempFile(root, "out", ".txt");
    Path err = Files.createTempFile(root, "err", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(work.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                JAVA,
                "TIDEMARK_JAVA_OPTS",
                "--limit-modules=%s -Djava.io.tmpdir=%s -XX:TieredStopAtLevel=1"
                    .formatted(JRE_MODULES, work)));
    builder.environment().putAll(exported);
    Process process = builder.start();
    started.add(process);
    return new Running(process, out, err);
  }

  Cli run(String... arguments) throws IOException {
    return start(arguments).awaitExit();
  }

  /** The names in a folder. */
  static List<String> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  private static boolean succeeds(List<String> command) throws IOException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    return process.onExit().join().exitValue() == 0;
  }

  @Override
  public void close() {
    started.forEach(Process::destroy);
    started.forEach(process -> process.onExit().orTimeout(2, TimeUnit.MINUTES).join());
    Scratch.delete(root);
  }
}
