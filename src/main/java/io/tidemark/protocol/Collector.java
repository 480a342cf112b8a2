package io.tidemark.protocol;

import io.tidemark.model.Increment;
import io.tidemark.model.IncrementId;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.StagedRows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Gathers the staging tasks' reports into one committable of all closed increments per barrier.
 *
 * <p>It assumes aligned barriers: then every task has reported an increment's rows by the barrier
 * that follows its end. Reports for an aborted checkpoint roll into the next. None need be stored,
 * because all that is left after a barrier belongs to open increments, which a restore abandons.
 */
public final class Collector {
  private final List<Increment> closed = new ArrayList<>();
  private final Map<IncrementId, Map<Integer, StagedRows>> staged = new HashMap<>();

  public void add(Committable report) {
    closed.addAll(report.increments());
    for (StagedRows rows : report.staged()) {
      staged
          .computeIfAbsent(rows.increment(), any -> new TreeMap<>())
          .merge(rows.staging(), rows, StagedRows::plus);
    }
  }

  /**
   * As {@link #atBarrier}, for a {@link Lane}, which has no barriers. The rows of every closed
   * increment must have been added.
   */
  public Optional<Committable> take() {
    return atBarrier(Committable.NO_CHECKPOINT);
  }

  /** Empty if no increment has closed since the last barrier. */
  public Optional<Committable> atBarrier(long checkpoint) {
    if (closed.isEmpty()) {
      return Optional.empty();
    }
    List<StagedRows> rows = new ArrayList<>();
    for (int i = 0; i < closed.size(); i++) {
      Increment increment = closed.get(i);
      if (i > 0) {
        requireFollows(increment, closed.get(i - 1));
      }
      rows.addAll(takeRows(increment));
      increment
          .abandoned()
          .forEach(number -> staged.remove(new IncrementId(increment.id().run(), number)));
    }
    Committable committable = new Committable(checkpoint, List.copyOf(closed), rows);
    closed.clear();
    return Optional.of(committable);
  }

  private static void requireFollows(Increment increment, Increment previous) {
    if (!increment.follows().equals(previous.id())
        || !increment.from().equals(previous.to().lsn())) {
      throw new RestartNeeded(
          "Increment " + increment.id() + " does not follow " + previous.id() + ".");
    }
  }

  /** Every row that the source emitted must have been netted into a staged one. */
  private Collection<StagedRows> takeRows(Increment increment) {
    Collection<StagedRows> rows =
        Objects.requireNonNullElse(staged.remove(increment.id()), Map.<Integer, StagedRows>of())
            .values();
    long accounted = rows.stream().mapToLong(StagedRows::rowsRead).sum();
    if (accounted != increment.rowsRead()) {
      throw new RestartNeeded(
          "The source emitted %s rows for increment %s, but the staging tasks staged %s of them."
              .formatted(increment.rowsRead(), increment.id(), accounted));
    }
    return rows;
  }
}
