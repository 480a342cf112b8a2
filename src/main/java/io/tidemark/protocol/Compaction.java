package io.tidemark.protocol;

import io.tidemark.model.Mark;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which publishes compaction keeps: the last of each day on the source's clock, every load,
 * resync, close and reopening, and the publish just before each of those. The rows of any other
 * publish are netted into the next one that is kept.
 *
 * <p>It works backwards from the publish that it keeps, so that after each step every remaining
 * audit id still has its totals.
 *
 * @param before only days that have ended by then are compacted
 */
public record Compaction(Instant before, int publishesPerStep, long rowsPerStep) {
  /** Small enough to hold the pipeline's lock for well under a second. */
  public Compaction(Instant before) {
    this(before, 2000, 20_000);
  }

  /**
   * A publish.
   *
   * @param plain whether it is an increment, and not a load, a resync, a close or a reopening
   * @param rows how many it has appended
   */
  public record Entry(long auditId, boolean plain, OffsetDateTime commitTime, long rows) {}

  /** A pipeline's publishes. */
  public interface History {
    @Nullable Mark mark();

    /** The last publish that compaction has kept, or 0. */
    long doneThrough();

    Optional<Entry> firstAfter(long auditId);

    /**
     * The last of the consecutive plain increments that begin with {@code first} and are committed
     * by {@code end}.
     */
    Entry lastOfRun(Entry first, OffsetDateTime end);

    /** At most {@code limit} publishes from {@code last} back to {@code first}, newest first. */
    List<Entry> backFrom(Entry last, Entry first, int limit);
  }

  /** The same, in a transaction that holds the pipeline's lock. */
  public interface Locked extends History {
    /**
     * Removes the publishes from {@code first} up to the kept one, and nets their rows under it.
     *
     * @param withOwn whether the kept publish's own rows are netted with them
     */
    void merge(Entry first, Entry kept, boolean withOwn);

    /** Removes the publish just before the kept one, and leaves its rows to {@link #moveSome}. */
    void retire(Entry large, Entry kept);

    /**
     * Moves some rows of a retired publish to the kept one. Returns false if there were none left.
     */
    boolean moveSome(long rows);

    void finish(Entry kept);
  }

  /** Returns whether there may be more to do. */
  public boolean step(Locked history) {
    if (history.moveSome(rowsPerStep)) {
      return true;
    }
    Entry first = history.firstAfter(history.doneThrough()).orElse(null);
    Entry kept = first == null ? null : keptFor(history, first).orElse(null);
    if (first == null || kept == null) {
      return false;
    }
    List<Entry> newestFirst = history.backFrom(kept, first, publishesPerStep + 1);
    int taken = 0;
    long rows = 0;
    while (taken + 1 < newestFirst.size()
        && rows + newestFirst.get(taken + 1).rows() <= rowsPerStep) {
      rows += newestFirst.get(++taken).rows();
    }
    if (newestFirst.size() == 1) {
      history.finish(kept);
    } else if (taken == 0) {
      history.retire(newestFirst.get(1), kept);
    } else {
      history.merge(newestFirst.get(taken), kept, kept.rows() <= rowsPerStep);
    }
    return true;
  }

  /** The publishes that the remaining steps will keep. */
  public List<Entry> kept(History history) {
    List<Entry> kept = new ArrayList<>();
    for (long done = history.doneThrough(); ; done = kept.get(kept.size() - 1).auditId()) {
      Optional<Entry> next = history.firstAfter(done).flatMap(first -> keptFor(history, first));
      if (next.isEmpty()) {
        return kept;
      }
      kept.add(next.get());
    }
  }

  /**
   * The publish into which {@code first} is netted. Empty until its day is old enough, and the mark
   * has left that day so that it gets no more publishes.
   */
  private Optional<Entry> keptFor(History history, Entry first) {
    OffsetDateTime end = endOfDay(first.commitTime());
    Mark mark = history.mark();
    if (mark == null || end.toInstant().isAfter(before) || !mark.time().isAfter(end)) {
      return Optional.empty();
    }
    if (!first.plain()) {
      return Optional.of(first);
    }
    Entry last = history.lastOfRun(first, end);
    // When the clocks go forward, the next day begins before `end`. So each publish's own date is
    // checked. Moving `end` would not do, because a publish that was read late can still have the
    // old offset.
    Predicate<Entry> ofTheDay =
        each -> !dayOf(each.commitTime()).isAfter(dayOf(first.commitTime()));
    while (!ofTheDay.test(last)) {
      List<Entry> newestFirst = history.backFrom(last, first, publishesPerStep + 1);
      last =
          newestFirst.stream()
              .filter(ofTheDay)
              .findFirst()
              .orElse(newestFirst.get(newestFirst.size() - 1));
    }
    return Optional.of(last);
  }

  private static OffsetDateTime endOfDay(OffsetDateTime time) {
    return dayOf(time).plusDays(1).atStartOfDay().atOffset(time.getOffset());
  }

  /** The totals as of midnight include a commit at midnight. */
  private static LocalDate dayOf(OffsetDateTime time) {
    return time.minusNanos(1).toLocalDate();
  }
}
