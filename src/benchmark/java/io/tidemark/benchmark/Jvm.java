package io.tidemark.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code jcmd} tells of a JVM that the benchmark has started. */
record Jvm(long pid) {
  /** Without those of the collector and the compilers. */
  long threads() throws IOException {
    return figure("PerfCounter.print", "java\\.threads\\.live=(\\d+)");
  }

  long mostThreads() throws IOException {
    return figure("PerfCounter.print", "java\\.threads\\.livePeak=(\\d+)");
  }

  /** A histogram begins with a full collection, and reads alike under every collector. */
  long liveBytes() throws IOException {
    return figure("GC.class_histogram", "(?m)^Total +\\d+ +(\\d+)");
  }

  private long figure(String command, String pattern) throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process process =
        new ProcessBuilder(jcmd, Long.toString(pid), command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    Matcher figure = Pattern.compile(pattern).matcher(output);
    if (!figure.find()) {
      throw new IllegalStateException("jcmd " + command + " printed:\n" + output);
    }
    return Long.parseLong(figure.group(1));
  }
}
