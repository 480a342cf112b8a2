package io.tidemark.protocol.simulation;

import io.tidemark.model.Capture;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Row;
import io.tidemark.protocol.PendingResync;
import io.tidemark.protocol.Published;
import io.tidemark.protocol.Writer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A warehouse's tables. They are never changed in place, so a rollback and a backup cost nothing.
 */
final class FakeWarehouse {
  record StagedBatch(IncrementId increment, int staging, List<Row> rows) {}

  record LeaseRow(String id, long run, Writer.State state, long heartbeat) {}

  /** Replace a field's value, and never change it. */
  static final class Contents {
    Published published = new Published(0, new IncrementId(0, 0), null, 0, 0);
    List<Capture> captures = List.of();
    List<Integer> live = List.of();
    Map<Integer, Map<Long, Long>> totals = Map.of();
    List<StagedBatch> staged = List.of();
    List<LeaseRow> leases = List.of();
    List<PendingResync> resyncs = List.of();

    /** The number of the last archived change row. */
    long archived;

    /** Whether the archive has not begun, or has last recorded a loss. */
    boolean archiveMaySkip = true;

    Contents copy() {
      Contents copy = new Contents();
      copy.published = published;
      copy.captures = captures;
      copy.live = live;
      copy.totals = totals;
      copy.staged = staged;
      copy.leases = leases;
      copy.resyncs = resyncs;
      copy.archived = archived;
      copy.archiveMaySkip = archiveMaySkip;
      return copy;
    }
  }

  /** What the present run has published, or null once a fault may have undone some of its work. */
  Set<IncrementId> publishedByRun = new HashSet<>();

  long publishes;

  private final World world;
  private Contents contents = new Contents();
  private Contents backup = contents;
  private long requests;
  private long clockShift;

  FakeWarehouse(World world) {
    this.world = world;
    world.add(new World.Actor(() -> world.random.nextInt(12) == 0, () -> backup = contents));
  }

  Contents contents() {
    return contents;
  }

  /** All or nothing. */
  <T> T change(Function<Contents, T> work) {
    Contents next = contents.copy();
    T result = work.apply(next);
    contents = next;
    return result;
  }

  void requestResync(String snapshot) {
    change(
        next -> next.resyncs = plus(next.resyncs, new PendingResync(++requests, snapshot, null)));
    world.say(() -> "resync " + requests + " is requested");
  }

  boolean loseStagedRows() {
    if (contents.staged.isEmpty()) {
      return false;
    }
    StagedBatch lost = world.pick(contents.staged);
    change(next -> next.staged = without(next.staged, lost::equals));
    publishedByRun = null;
    return true;
  }

  void restore() {
    contents = backup;
    publishedByRun = null;
    world.say(() -> "the warehouse is back at " + contents.published.lsn().high());
  }

  void stepClock() {
    clockShift += world.random.nextLong(-10_000, 10_000);
  }

  long clock() {
    return world.millis() + clockShift;
  }

  static <T> List<T> plus(List<T> list, T more) {
    List<T> longer = new ArrayList<>(list);
    longer.add(more);
    return longer;
  }

  static <T> List<T> without(List<T> list, Predicate<T> unwanted) {
    List<T> shorter = new ArrayList<>(list);
    shorter.removeIf(unwanted);
    return shorter;
  }
}
