package io.tidemark.protocol;

import io.tidemark.model.Capture;
import io.tidemark.model.Increment;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers a run's increments, and links each one that closes to the one that closed before it. */
public final class Chain {
  private final long run;
  private final Output output;
  private final List<Long> abandoned = new ArrayList<>();
  private long opened;
  private IncrementId last;
  private @Nullable Mark mark;
  private List<Capture> captures;

  /** Starts where the warehouse stands. */
  public Chain(Start start, Output output) {
    this.run = start.published().run();
    this.output = output;
    this.last = start.published().last();
    this.mark = start.published().mark();
    this.captures = start.captures();
  }

  /** How far the run has read; null before the first load. */
  public synchronized @Nullable Mark mark() {
    return mark;
  }

  public synchronized List<Capture> captures() {
    return captures;
  }

  synchronized OpenIncrement open() {
    return new OpenIncrement(new IncrementId(run, ++opened), output::emit);
  }

  /**
   * Gives the increment up, so that its rows are never published. No thread may still be emitting
   * them.
   */
  synchronized void abandon(OpenIncrement increment) {
    if (increment.rowsRead() > 0) {
      abandoned.add(increment.id().number());
    }
  }

  void close(
      OpenIncrement increment,
      @Nullable OffsetDateTime since,
      Mark to,
      List<Capture> capturesAtTo,
      Collection<Integer> rebuiltFacts,
      long request) {
    Increment closed;
    synchronized (this) {
      closed =
          new Increment(
              increment.id(),
              last,
              mark == null ? Lsn.ZERO : mark.lsn(),
              since,
              to,
              capturesAtTo,
              List.copyOf(rebuiltFacts),
              request,
              increment.rowsRead(),
              List.copyOf(abandoned));
      abandoned.clear();
      last = increment.id();
      mark = to;
      captures = capturesAtTo;
    }
    // Outside the lock, since the output can be blocked for long while others ask for the mark.
    output.close(closed);
  }
}
