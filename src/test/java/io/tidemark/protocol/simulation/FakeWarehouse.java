package io.tidemark.protocol.simulation;

import io.tidemark.model.Capture;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Row;
import io.tidemark.protocol.PendingResync;
import io.tidemark.protocol.Published;
import io.tidemark.protocol.Writer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One source's rows in the warehouse's tables. They are never changed in place, so a rollback and a
 * backup cost nothing.
 */
final class FakeWarehouse {
  record StagedBatch(IncrementId increment, int staging, List<Row> rows) {}

  record LeaseRow(String id, long run, Writer.State state, long heartbeat) {}

  /** Replace a field's value, and never change it. */
  static final class Contents {
    Published published = new Published(0, new IncrementId(0, 0), null, 0, 0);
    List<Capture> captures = List.of();
    List<Integer> live = List.of();
    Map<Integer, Definition> definitions =
        Map.of(1, new Definition(1, 0), 2, new Definition(2, 0), 3, new Definition(3, 0));
    List<FactRow> rows = List.of();
    List<PublishRow> history = List.of();
    Map<Integer, Long> bounds = Map.of();
    Set<Integer> closing = Set.of();
    long compactedThrough;

    /** The removed publish whose rows have yet to move, or 0. */
    long retired;

    boolean marksMoved;
    List<StagedBatch> staged = List.of();
    List<LeaseRow> leases = List.of();
    List<PendingResync> resyncs = List.of();

    /** Stands for the time at which a resync was last asked for. */
    long askedAt;

    /** The run that claims to be rebuilding, or 0. */
    long loadingRun;

    /** The number of the last archived change row. */
    long archived;

    /** Whether the archive has not begun, or has last recorded a loss. */
    boolean archiveMaySkip = true;

    // The oracle's notes. They are here so that a restore takes them back too.
    Map<Integer, List<Sale>> lastScans = Map.of();
    Map<Integer, NavigableMap<Long, Long>> totalsAtClose = Map.of();
    List<LocalDate> longDays = List.of();

    long closedBelow(int fact) {
      return bounds.getOrDefault(fact, 0L);
    }

    /** As each fact's {@code _AsOfAudit}. */
    Map<Integer, Map<Long, Long>> totalsAsOf(long auditId) {
      Map<Integer, Map<Long, Long>> totals = new TreeMap<>();
      Definition.FACTS.forEach(fact -> totals.put(fact, new TreeMap<>()));
      for (FactRow row : rows) {
        if (!row.setAside() && row.auditId() <= auditId) {
          FactRow.add(totals.get(row.fact()), row.key(), row.amount());
        }
      }
      return totals;
    }

    /** Most changes are heartbeats and staged rows, which no reader sees. */
    boolean readsLike(Contents other) {
      return this == other
          || (published.equals(other.published)
              && live.equals(other.live)
              && definitions.equals(other.definitions)
              && bounds.equals(other.bounds)
              && rows.equals(other.rows));
    }

    Contents copy() {
      Contents copy = new Contents();
      copy.published = published;
      copy.captures = captures;
      copy.live = live;
      copy.definitions = definitions;
      copy.rows = rows;
      copy.history = history;
      copy.bounds = bounds;
      copy.closing = closing;
      copy.compactedThrough = compactedThrough;
      copy.retired = retired;
      copy.marksMoved = marksMoved;
      copy.longDays = longDays;
      copy.lastScans = lastScans;
      copy.totalsAtClose = totalsAtClose;
      copy.staged = staged;
      copy.leases = leases;
      copy.resyncs = resyncs;
      copy.askedAt = askedAt;
      copy.loadingRun = loadingRun;
      copy.archived = archived;
      copy.archiveMaySkip = archiveMaySkip;
      return copy;
    }
  }

  /** What the present run has published, or null once a fault may have undone some of its work. */
  Set<IncrementId> publishedByRun = new HashSet<>();

  private final World world;
  private final Site site;
  private final List<PendingResync> requests = new ArrayList<>();
  private Contents contents = new Contents();
  private long timesAsked;
  private final NavigableMap<Long, Map<Integer, Map<Long, Long>>> sums = new TreeMap<>();
  private List<FactRow> summed = List.of();

  FakeWarehouse(Site site) {
    this.site = site;
    this.world = site.world;
  }

  Contents contents() {
    return contents;
  }

  /** A sum is kept until a row below its bound changes, since all are asked for at each commit. */
  Map<Integer, Map<Long, Long>> totalsBelow(long auditId) {
    List<FactRow> rows = contents.rows;
    if (!rows.equals(summed)) {
      int same = 0;
      while (same < Math.min(rows.size(), summed.size())
          && rows.get(same).equals(summed.get(same))) {
        same++;
      }
      for (List<FactRow> either : List.of(rows, summed)) {
        either
            .subList(same, either.size())
            .forEach(row -> sums.tailMap(row.auditId(), false).clear());
      }
    }
    summed = rows;
    return sums.computeIfAbsent(auditId, bound -> contents.totalsAsOf(bound - 1));
  }

  /** All or nothing. */
  <T> T change(Function<Contents, T> work) {
    Contents next = contents.copy();
    T result = work.apply(next);
    contents = next;
    return result;
  }

  /** Takes null as {@code fact} for all of them. */
  void requestResync(String snapshot, Integer fact) {
    PendingResync request = new PendingResync(requests.size() + 1L, snapshot, fact);
    requests.add(request);
    change(next -> next.resyncs = plus(next.resyncs, request));
    renewRequests();
    site.say(() -> request + " is requested");
  }

  /** As {@code resync} does with a request that is already pending. */
  void renewRequests() {
    change(next -> next.askedAt = ++timesAsked);
  }

  /** Also one that is no longer pending. */
  PendingResync request(long id) {
    return requests.get((int) id - 1);
  }

  boolean hasLiveWriter() {
    return LockedPipeline.writers(contents, "", world.shared.clock()).stream()
        .anyMatch(writer -> writer.isAlive(world.tuning.writerTimeout()));
  }

  boolean isAlive(long run) {
    long oldest = world.shared.clock() - world.tuning.writerTimeout().toMillis();
    return contents.leases.stream()
        .anyMatch(
            row ->
                row.run() == run && row.state() == Writer.State.ACTIVE && row.heartbeat() > oldest);
  }

  /** As {@code init} does. */
  void editFormula(int fact) {
    Definition old = contents.definitions.get(fact);
    Published at = contents.published;
    change(
        next -> {
          next.definitions = with(next.definitions, fact, new Definition(fact, old.edits() + 1));
          next.published = new Published(0, at.last(), at.mark(), at.publishes(), at.lastAuditId());
          next.staged = without(next.staged, batch -> batch.staging() == old.staging());
          next.live = without(next.live, each -> each == fact);
          return next;
        });
    site.say(() -> "init stores " + contents.definitions.get(fact));
  }

  boolean moveMarks() {
    if (contents.captures.isEmpty()) {
      return false;
    }
    change(next -> next.marksMoved = true);
    publishedByRun = null;
    return true;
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

  void restore(Contents backup) {
    contents = backup;
    publishedByRun = null;
    site.say(() -> "the warehouse is back at " + contents.published.lsn().high());
  }

  static <T> List<T> plus(List<T> list, T more) {
    List<T> longer = new ArrayList<>(list);
    longer.add(more);
    return longer;
  }

  static <V> Map<Integer, V> with(Map<Integer, V> map, int fact, V value) {
    Map<Integer, V> changed = new TreeMap<>(map);
    changed.put(fact, value);
    return changed;
  }

  static <T> List<T> without(List<T> list, Predicate<T> unwanted) {
    List<T> shorter = new ArrayList<>(list);
    shorter.removeIf(unwanted);
    return shorter;
  }
}
