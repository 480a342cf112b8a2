package io.tidemark.protocol;

import java.util.Set;

/** Hears of a run's loads and resyncs, one at a time. */
public interface RebuildWatcher {
  /**
   * It has begun to scan.
   *
   * @param request the resync that it answers, or 0 for a load
   * @param tailPaused whether the mark stands still meanwhile
   */
  void begun(long request, Set<Integer> facts, boolean tailPaused);

  void waitingForCapture();

  /**
   * Too many other sources are rebuilding. {@link #begun} is called again when this one's turn
   * comes.
   */
  void waitingForOthers();

  /** It has been read in full, and waits to be published. */
  void read();

  void givenUp();
}
