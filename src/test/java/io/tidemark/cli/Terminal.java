package io.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.testing.Scratch;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A user's shell in an empty folder, with {@code tidemark} as a command and no password set. */
final class Terminal implements AutoCloseable {
  private static final String TIDEMARK =
      """
      tidemark() {
        exec "$JAVA" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.io.tmpdir="$TEMPORARY" \
          --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED \
          -Dlog4j2.configurationFile=log4j2.properties io.tidemark.cli.Main "$@"
      }
      """;

  final Path folder = Scratch.directory();

  private final Deque<Process> started = new ArrayDeque<>();

  record Command(Process process, Path output) {
    /** Waits for the pattern in the output, and returns its first group. */
    String awaitOutput(String pattern) throws IOException {
      Pattern wanted = Pattern.compile(pattern);
      await(pattern)
          .atMost(TestPipeline.PATIENCE)
          .until(() -> !process.isAlive() || wanted.matcher(Files.readString(output)).find());
      String text = Files.readString(output);
      Matcher found = wanted.matcher(text);
      assertThat(found.find()).as("%s in:%n%s", pattern, text).isTrue();
      return found.group(1);
    }

    String exitsWith(int code) throws IOException {
      await("the command to end").atMost(TestPipeline.PATIENCE).until(() -> !process.isAlive());
      String text = Files.readString(output);
      assertThat(process.exitValue()).as(text).isEqualTo(code);
      return text;
    }
  }

  Command type(String line) throws IOException {
    Path output = Files.createTempFile(folder, "output", ".txt");
    ProcessBuilder shell =
        new ProcessBuilder("bash", "-c", TIDEMARK + line)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    shell.environment().keySet().removeIf(name -> name.matches("PG.*|.*_PASSWORD"));
    shell.environment().put("JAVA", System.getProperty("java.home") + "/bin/java");
    shell.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    shell.environment().put("TEMPORARY", System.getProperty("java.io.tmpdir"));
    started.push(shell.start());
    return new Command(started.element(), output);
  }

  /** The last first, so that a job ends before its sandbox. */
  @Override
  public void close() {
    for (Process process : started) {
      process.destroy();
      process.onExit().join();
    }
    Scratch.delete(folder);
  }
}
