package io.tidemark.protocol;

/** Removes what replaced runs have staged. No publish reads it, so this only frees room. */
final class Sweep {
  private Sweep() {}

  /** {@code afterStep} lets the caller show that it is alive. */
  static void run(Warehouse warehouse, Runnable afterStep) {
    // A run stages only once it is the writer, and never becomes that twice. So a run whose rows
    // were seen first, and which is not the writer afterwards, has been replaced for good.
    for (long run : warehouse.stagedRuns()) {
      if (run != warehouse.published().run()) {
        while (warehouse.unstageSome(run)) {
          afterStep.run();
        }
      }
    }
  }
}
