package io.tidemark.protocol.simulation;

import io.tidemark.model.Capture;
import io.tidemark.model.Commit;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Key;
import io.tidemark.model.Lsn;
import io.tidemark.model.Row;
import io.tidemark.model.StagedRows;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.ArchivePart;
import io.tidemark.protocol.Archiving;
import io.tidemark.protocol.Counts;
import io.tidemark.protocol.FollowedTable;
import io.tidemark.protocol.InstanceRange;
import io.tidemark.protocol.InstanceRow;
import io.tidemark.protocol.LowMarks;
import io.tidemark.protocol.OpenIncrement;
import io.tidemark.protocol.Source;
import io.tidemark.protocol.simulation.FakeSource.ChangeRow;
import io.tidemark.protocol.simulation.FakeSource.Entry;
import io.tidemark.protocol.simulation.FakeSource.Instance;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The protocol's source, over the fake. Like a change table, it gives what is left and tests
 * nothing.
 */
final class SourceConnection implements Source {
  static final int ARCHIVE = 9;
  private static final long LOST = -1;

  private final World world;
  private final Site site;
  private final String caller;
  private final Runnable reachOut;
  private final FakeSource source;
  private final Binding binding;
  private Integer connectedAt;

  /** The capture instances as a run last saw them. Its connections share it. */
  static final class Binding {
    final Set<Integer> facts;
    final boolean archives;
    Map<Integer, Definition> definitions;
    private List<List<Capture>> instances = List.of(List.of(), List.of());
    private long version;

    Binding(Set<Integer> facts, boolean archives) {
      this.facts = facts;
      this.archives = archives;
    }
  }

  SourceConnection(Site site, String caller, Runnable reachOut, Binding binding) {
    this.site = site;
    this.world = site.world;
    this.caller = caller;
    this.reachOut = reachOut;
    this.source = site.source;
    this.binding = binding;
  }

  private FakeSource.Contents ask() {
    reachOut.run();
    if (site.unreachable
        || (connectedAt != null && connectedAt != source.restores)
        || world.strikes(Fault.SOURCE_CONNECTION_LOST)) {
      connectedAt = null;
      throw new TransientFault("The connection to the source is lost");
    }
    connectedAt = source.restores;
    return source.now;
  }

  private NavigableMap<Lsn, Entry> captured() {
    FakeSource.Contents now = ask();
    return now.log.headMap(now.captured, true);
  }

  private Stream<Commit> between(Lsn from, Lsn to) {
    return ask()
        .log
        .subMap(
            from,
            false,
            Collections.max(List.of(from, Collections.min(List.of(to, source.now.captured)))),
            true)
        .values()
        .stream()
        .map(Entry::commit);
  }

  @Override
  public Lsn capturedMax() {
    return ask().captured;
  }

  @Override
  public Optional<Commit> atOrBefore(Lsn lsn) {
    return Optional.ofNullable(captured().floorEntry(lsn)).map(found -> found.getValue().commit());
  }

  @Override
  public Optional<Commit> after(Lsn from, int count, Lsn max) {
    return between(from, max).skip(count - 1L).findFirst();
  }

  @Override
  public Optional<Commit> lastBy(LocalDateTime time, Lsn max) {
    return between(Lsn.ZERO, max)
        .filter(commit -> !commit.localTime().isAfter(time))
        .reduce((earlier, later) -> later);
  }

  @Override
  public Optional<Commit> beforeLeaving(
      Lsn from, Lsn to, LocalDateTime earliest, LocalDateTime latest) {
    return between(from, to)
        .filter(
            commit -> commit.localTime().isBefore(earliest) || commit.localTime().isAfter(latest))
        .findFirst()
        .map(outside -> source.now.log.lowerEntry(outside.lsn()))
        .map(before -> before.getValue().commit());
  }

  @Override
  public Optional<ZoneOffset> offsetAt(Instant moment) {
    return Optional.of(FakeClock.ZONE.getRules().getOffset(moment))
        .filter(any -> source.namesItsZone);
  }

  @Override
  public int count(Lsn from, Lsn max, int limit) {
    return (int) between(from, max).limit(limit).count();
  }

  @Override
  public OffsetDateTime now() {
    ask();
    return source.clock();
  }

  @Override
  public List<InstanceRow> instances() {
    return ask().instances.stream().map(SourceConnection::rowOf).toList();
  }

  private static InstanceRow rowOf(Instance instance) {
    Capture id = instance.identity();
    return new InstanceRow(
        id.objectId(), id.sourceObjectId(), id.instance(), id.created(), instance.low());
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public <T> T session(Supplier<T> work) {
    return work.get();
  }

  @Override
  public Set<Integer> facts() {
    return binding.facts;
  }

  /** As if the facts of one table shared its totals. */
  @Override
  public Set<Integer> sharingWith(Set<Integer> facts) {
    Set<Integer> sharing = new TreeSet<>(facts());
    sharing.removeIf(other -> facts.stream().noneMatch(fact -> tableOf(fact) == tableOf(other)));
    return sharing;
  }

  @Override
  public List<FollowedTable> tablesOf(Set<Integer> facts) {
    return facts.stream().map(SourceConnection::tableOf).distinct().map(this::followed).toList();
  }

  @Override
  public List<FollowedTable> archivedTables() {
    return binding.archives ? List.of(followed(1)) : List.of();
  }

  private FollowedTable followed(int table) {
    return new FollowedTable(table, FakeSource.nameOf(table), binding.instances.get(table));
  }

  private static int tableOf(int fact) {
    return fact == 3 ? 1 : 0;
  }

  @Override
  public long bindingVersion() {
    return binding.version;
  }

  @Override
  public void rebind() {
    ask();
    List<List<Capture>> before = binding.instances;
    List<List<Capture>> now = List.of(source.instancesOf(0), source.instancesOf(1));
    if (now.stream().anyMatch(List::isEmpty)) {
      throw new TidemarkException(ErrorCode.CAPTURE_MISSING, "A table does not have CDC on");
    }
    if (!now.equals(before)) {
      binding.version++;
    }
    binding.instances = now;
  }

  /** As the real catalog, it looks again only if the marks show other instances. */
  @Override
  public void checkCatalog(LowMarks marks) {
    List<Capture> known = binding.instances.stream().flatMap(List::stream).toList();
    if (known.size() != marks.instances().size()
        || known.stream().anyMatch(each -> marks.of(each).isEmpty())) {
      rebind();
    }
  }

  @Override
  public void checkCatalogHistory(LowMarks marks, Set<Integer> facts, Lsn mark) {
    checkCatalog(marks);
  }

  @Override
  public Counts readChanges(
      Selection selection, Lsn from, Lsn to, boolean summed, Duration timeout, OpenIncrement into) {
    site.say(() -> caller + " reads (" + from.high() + ", " + to.high() + "] as " + into.id());
    long rows = 0;
    for (int fact : selection.facts()) {
      rows +=
          read(
              instanceFor(selection, fact),
              from,
              to,
              into.packer(binding.definitions.get(fact).staging()),
              row -> rowOf(fact, row.sale(), row.sign()));
    }
    for (ArchivePart part : selection.archived()) {
      for (InstanceRange range : InstanceRange.within(part.ranges(), from.next(), to)) {
        rows +=
            read(
                range.instance(),
                range.first().previous(),
                range.last(),
                into.packer(ARCHIVE),
                row -> archived(row.number()));
      }
    }
    return new Counts(rows, rows);
  }

  /**
   * The fake warehouse books no corrections, so these rows are only staged, counted and removed.
   */
  @Override
  public void readPurges(
      Selection selection, Lsn from, Lsn to, Duration timeout, OpenIncrement into) {
    for (int fact : selection.facts()) {
      site.purgesRead.computeIfAbsent(fact, any -> new HashSet<>()).add(into.id());
      OpenIncrement.Packer out =
          into.packer(StagedRows.purgesOf(binding.definitions.get(fact).staging()));
      ask().log.subMap(from, false, to, true).values().stream()
          .filter(entry -> entry.rows().stream().allMatch(row -> row.sign() < 0))
          .flatMap(entry -> entry.rows().stream())
          .filter(row -> row.sale().table() == tableOf(fact))
          .forEach(row -> out.accept(rowOf(fact, row.sale(), -1)));
      out.flush();
    }
  }

  @Override
  public void reportLateChanges(Set<Integer> facts, Lsn to, OpenIncrement into) {
    // The fake warehouse has no versions.
  }

  /** A commit at a time, so that cleanup can overtake it. */
  private long read(
      Capture through, Lsn from, Lsn to, OpenIncrement.Packer out, Function<ChangeRow, Row> toRow) {
    long rows = 0;
    for (Lsn at = from; ; ) {
      FakeSource.Contents now = ask();
      Lsn kept = instance(through).deletedBelow();
      Map.Entry<Lsn, Entry> next = now.log.ceilingEntry(Collections.max(List.of(at.next(), kept)));
      if (next == null || next.getKey().isAfter(to)) {
        out.flush();
        return rows;
      }
      at = next.getKey();
      for (ChangeRow row : next.getValue().rows()) {
        if (row.sale().table() == through.sourceObjectId()) {
          out.accept(toRow.apply(row));
          rows++;
        }
      }
      if (world.random.nextInt(4) == 0) {
        out.flush();
      }
    }
  }

  /** As the real scan: the table as it is, less the changes after the position. */
  @Override
  public void readTotals(Selection selection, Lsn position, String snapshot, OpenIncrement into) {
    site.say(
        () ->
            caller
                + " scans facts "
                + selection.facts()
                + " at "
                + position.high()
                + " as "
                + into.id());
    FakeSource.Contents now = ask();
    List<Sale> tables = snapshot == null ? now.tables : snapshot(snapshot).tablesAfter();
    site.oracle.scanned(into.id(), tables);
    world.loads.scanning(site, into.id());
    Lsn shown = new Lsn(now.end, 1);
    for (int fact : selection.facts()) {
      OpenIncrement.Packer out = into.packer(binding.definitions.get(fact).staging());
      tables.stream()
          .filter(sale -> sale.table() == tableOf(fact))
          .forEach(sale -> out.accept(rowOf(fact, sale, 1)));
      out.flush();
      if (snapshot == null) {
        read(
            instanceFor(selection, fact),
            position,
            shown,
            out,
            row -> rowOf(fact, row.sale(), -row.sign()));
      }
    }
  }

  @Override
  public Lsn snapshotPosition(String snapshot) {
    return snapshot(snapshot).commit().lsn();
  }

  /** A snapshot is named after its commit. */
  private Entry snapshot(String name) {
    ask();
    if (source.snapshot == null || !source.snapshot.commit().transactionId().equals(name)) {
      throw new TidemarkException(ErrorCode.BAD_SNAPSHOT, "There is no snapshot " + name);
    }
    return source.snapshot;
  }

  @Override
  public TidemarkException snapshotTooOld(String snapshot) {
    return new TidemarkException(
        ErrorCode.BAD_SNAPSHOT, "The snapshot " + snapshot + " is too old");
  }

  @Override
  public void archiveLoss(Archiving.Loss loss, OpenIncrement into) {
    OpenIncrement.Packer out = into.packer(ARCHIVE);
    out.accept(archived(LOST));
    out.flush();
  }

  private Instance instance(Capture identity) {
    return source.now.instances.stream()
        .filter(each -> each.identity().equals(identity))
        .findAny()
        .orElseThrow(
            () ->
                new TidemarkException(
                    ErrorCode.DATABASE_ERROR, "There is no change table " + identity.instance()));
  }

  private static Capture instanceFor(Selection selection, int fact) {
    return selection.through().stream()
        .filter(each -> each.sourceObjectId() == tableOf(fact))
        .findAny()
        .orElseThrow();
  }

  private Row rowOf(int fact, Sale sale, int sign) {
    long key = fact == 2 ? sale.product() & 1 : sale.product();
    return new Row(
        Key.of(List.of(key)),
        BigDecimal.valueOf(sign * binding.definitions.get(fact).measureOf(sale)));
  }

  private static Row archived(long number) {
    return new Row(Key.of(List.of(number)), BigDecimal.ONE);
  }

  @Override
  public void close() {
    connectedAt = null;
  }
}
