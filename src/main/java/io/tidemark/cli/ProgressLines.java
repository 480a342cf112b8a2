package io.tidemark.cli;

import io.tidemark.source.cdc.Progress;
import java.io.PrintWriter;
import java.time.Duration;

/** Says every few seconds what a long command is doing. A quick one stays silent. */
final class ProgressLines implements Progress {
  private static final long INTERVAL_NANOS = Duration.ofSeconds(5).toNanos();

  private final PrintWriter err;
  private final long start = System.nanoTime();
  private long lastLine = start;
  private String step = "";
  private long rows;

  ProgressLines(PrintWriter err) {
    this.err = err;
  }

  @Override
  public void step(String description) {
    step = description;
    printIfDue();
  }

  @Override
  public void summed(long more) {
    rows += more;
    printIfDue();
  }

  private void printIfDue() {
    long now = System.nanoTime();
    if (now - lastLine >= INTERVAL_NANOS) {
      lastLine = now;
      err.printf(
          "After %s s: %s%s%n",
          Duration.ofNanos(now - start).toSeconds(),
          step,
          rows == 0 ? "" : "; " + rows + " rows so far");
    }
  }
}
