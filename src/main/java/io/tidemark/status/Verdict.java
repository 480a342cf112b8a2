package io.tidemark.status;

import java.util.Locale;
import java.util.stream.Stream;

/** How a pipeline is doing, in a word or two. Scripts and alerts rely on the labels. */
public enum Verdict {
  CURRENT,
  SOURCE_IDLE,
  /** Nothing new is captured, and capture's scans cannot be seen. */
  IDLE_OR_STALLED,
  CATCHING_UP,
  CAPTURE_STALLED,
  /** The heartbeat goes on, but nothing is published. */
  JOB_STALLED,
  JOB_DOWN,
  UNKNOWN;

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  static Verdict ofLabel(String label) {
    return Stream.of(values())
        .filter(each -> each.label().equals(label))
        .findFirst()
        .orElse(UNKNOWN);
  }

  /** Whether the facts have stopped following the source. */
  public boolean isStopped() {
    return this == CAPTURE_STALLED || this == JOB_STALLED || this == JOB_DOWN;
  }
}
