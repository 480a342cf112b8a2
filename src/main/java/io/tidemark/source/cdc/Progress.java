package io.tidemark.source.cdc;

/** Hears how a long scan is going. Either method may throw to end the scan. */
public interface Progress {
  Progress NONE =
      new Progress() {
        @Override
        public void step(String description) {}

        @Override
        public void summed(long rows) {}
      };

  /** What the scan is doing now, in words. It is repeated while the scan waits. */
  void step(String description);

  /** More source rows have been summed. */
  void summed(long rows);
}
