package io.tidemark.protocol.simulation;

import static java.util.stream.Collectors.joining;

import io.tidemark.model.Capture;
import io.tidemark.model.Commit;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A source database with CDC: tables, a log, a capture job that lags, and a cleanup job. */
final class FakeSource {
  static final int TABLES = 2;
  static final int PRODUCTS = 4;

  /** Added to a table's number, it gives the table that its partitions are switched out to. */
  static final int SWITCHED_OUT = TABLES;

  /** One half of a change. Its number counts the table's change rows, without holes. */
  record ChangeRow(Sale sale, int sign, long number) {}

  record Entry(Commit commit, List<ChangeRow> rows, List<Sale> tablesAfter) {}

  /** Cleanup raises {@code low} first, and deletes up to it later. */
  record Instance(Capture identity, Lsn low, Lsn deletedBelow) {}

  /** All that a backup holds. */
  static final class Contents {
    final NavigableMap<Lsn, Entry> log = new TreeMap<>();

    /** Newest first. */
    final List<Instance> instances = new ArrayList<>();

    List<Sale> tables = List.of();
    long[] changeRows = new long[TABLES];
    long end;
    long lastWriteSerial;
    Lsn captured = Lsn.ZERO;

    Contents copy() {
      Contents copy = new Contents();
      copy.log.putAll(log);
      copy.instances.addAll(instances);
      copy.tables = tables;
      copy.changeRows = changeRows.clone();
      copy.end = end;
      copy.lastWriteSerial = lastWriteSerial;
      copy.captured = captured;
      return copy;
    }
  }

  Contents now = new Contents();
  Entry snapshot;

  /** A restore ends every connection. */
  int restores;

  /** The last commit that changed a table. */
  Lsn lastWrite = Lsn.ZERO;

  /** As SQL Server 2022 does. */
  final boolean namesItsZone;

  private final World world;
  private final Site site;
  private final FakeClock clock;
  private Contents backup;
  private long serial;
  private long stalledUntil;
  private long nextDummy;

  FakeSource(Site site) {
    this.site = site;
    this.world = site.world;
    this.namesItsZone = world.random.nextBoolean();
    this.clock = new FakeClock(world);
    for (int row = world.random.nextInt(4); row > 0; row--) {
      write();
    }
    enable();
    backup = now.copy();
    world.add(new World.Actor(() -> !world.isCalm() && world.random.nextInt(3) == 0, this::write));
    world.add(
        new World.Actor(
            () -> world.millis() >= stalledUntil && world.random.nextInt(3) == 0, this::capture));
    world.add(new World.Actor(() -> world.random.nextInt(12) == 0, this::upkeep));
  }

  void write() {
    List<Sale> tables = new ArrayList<>(now.tables);
    List<ChangeRow> rows = new ArrayList<>();
    for (int statements = 1 + world.random.nextInt(3); statements > 0; statements--) {
      int table = world.random.nextInt(TABLES);
      int id = world.random.nextInt(4);
      Sale old =
          tables.stream()
              .filter(sale -> sale.table() == table && sale.id() == id)
              .findAny()
              .orElse(null);
      if (old != null) {
        tables.remove(old);
        rows.add(new ChangeRow(old, -1, ++now.changeRows[table]));
      }
      if (old == null || world.random.nextInt(4) != 0) {
        Sale sale =
            new Sale(table, id, world.random.nextInt(PRODUCTS), 1 + world.random.nextInt(1000));
        tables.add(sale);
        rows.add(new ChangeRow(sale, 1, ++now.changeRows[table]));
      }
    }
    commitWrite(tables, rows);
  }

  /** Deletes sales, or switches them out where CDC does not see it. False if there are none. */
  boolean purge(Predicate<Sale> old, boolean seen) {
    List<Sale> purged = now.tables.stream().filter(old).toList();
    if (purged.isEmpty()) {
      return false;
    }
    List<Sale> tables = FakeWarehouse.without(now.tables, old);
    List<ChangeRow> rows = new ArrayList<>();
    for (Sale sale : purged) {
      if (seen) {
        rows.add(new ChangeRow(sale, -1, ++now.changeRows[sale.table()]));
      } else {
        switchOut(sale, tables);
      }
    }
    commitWrite(tables, rows);
    return true;
  }

  /** One row for each product, so that a long run does not pile them up. */
  private static void switchOut(Sale sale, List<Sale> tables) {
    int table = sale.table() + SWITCHED_OUT;
    Predicate<Sale> alike = each -> each.table() == table && each.product() == sale.product();
    long earlier = tables.stream().filter(alike).mapToLong(Sale::amount).sum();
    tables.removeIf(alike);
    tables.add(new Sale(table, sale.product(), sale.product(), earlier + sale.amount()));
  }

  private void commitWrite(List<Sale> tables, List<ChangeRow> rows) {
    clock.mayLeap(() -> commit(List.of()));
    now.tables = tables;
    lastWrite = commit(rows);
    now.lastWriteSerial = serial;
    site.say(
        () ->
            "source commits "
                + now.end
                + ": "
                + rows.stream().map(FakeSource::describe).collect(joining(", ")));
  }

  private static String describe(ChangeRow row) {
    return "table %s product %s %+d"
        .formatted(row.sale().table(), row.sale().product(), row.sign() * row.sale().amount());
  }

  boolean hasCommitOf(Mark mark) {
    Entry entry = now.log.get(mark.lsn());
    return restores == 0 || (entry != null && entry.commit().identity().equals(mark.commit()));
  }

  private Lsn commit(List<ChangeRow> rows) {
    Commit commit =
        new Commit(new Lsn(++now.end, 1), clock().toLocalDateTime(), Long.toString(++serial));
    now.log.put(commit.lsn(), new Entry(commit, rows, now.tables));
    site.oracle.committed(commit, serial, now.tables, clock().toInstant());
    site.times.committed(clock().toInstant(), now.tables);
    return commit.lsn();
  }

  private void capture() {
    if (now.captured.high() == now.end) {
      // A dummy entry, as an idle server makes. It makes far fewer than a job can read.
      if (world.isCalm() && world.millis() < nextDummy) {
        return;
      }
      nextDummy = world.millis() + 1000;
      commit(List.of());
    }
    now.captured = new Lsn(world.random.nextLong(now.captured.high(), now.end) + 1, 1);
    site.say(() -> "capture reaches " + now.captured.high());
  }

  /** Backups, the second half of cleanup, and a cleanup that spares what is not yet published. */
  private void upkeep() {
    now.instances.replaceAll(each -> new Instance(each.identity(), each.low(), each.low()));
    now.instances.stream()
        .map(Instance::low)
        .min(Comparator.naturalOrder())
        .ifPresent(low -> now.log.headMap(Collections.min(List.of(low, now.captured))).clear());
    if (world.random.nextBoolean()) {
      backup = now.copy();
    } else {
      raiseLowMarks(
          Collections.min(List.of(site.warehouse.contents().published.lsn(), now.captured)));
    }
  }

  private void raiseLowMarks(Lsn to) {
    if (now.log.containsKey(to)) {
      now.instances.replaceAll(
          each ->
              to.isAfter(each.low())
                  ? new Instance(each.identity(), to, each.deletedBelow())
                  : each);
      site.say(() -> "cleanup raises the low marks to " + to.high());
    }
  }

  /** A write that cleanup removes before any job can have read it. */
  void purgeUnread() {
    write();
    now.captured = commit(List.of());
    purgeAll();
  }

  void purgeAll() {
    raiseLowMarks(now.captured);
    if (world.random.nextBoolean()) {
      now.instances.replaceAll(each -> new Instance(each.identity(), each.low(), each.low()));
    }
  }

  /** As {@code tidemark enable}. */
  void enable() {
    for (int table = 0; table < TABLES; table++) {
      if (instancesOf(table).isEmpty()) {
        addInstance(table);
      }
    }
  }

  /** Returns false if the table has two. A name that has become free is used again. */
  boolean addInstance(int table) {
    List<Capture> own = instancesOf(table);
    if (own.size() == 2) {
      return false;
    }
    String name =
        "t" + table + (own.stream().anyMatch(each -> each.instance().endsWith("a")) ? "b" : "a");
    Lsn start = new Lsn(now.end + 1, 0);
    now.instances.add(
        0,
        new Instance(
            new Capture(nameOf(table), table, name, (int) ++serial, "created"), start, start));
    site.say(() -> "instance " + name + " starts at " + start.high());
    return true;
  }

  boolean dropInstance() {
    if (now.instances.isEmpty()) {
      return false;
    }
    Instance dropped = world.pick(now.instances);
    site.say(() -> "instance " + dropped.identity().instance() + " is dropped");
    return now.instances.remove(dropped);
  }

  List<Capture> instancesOf(int table) {
    return now.instances.stream()
        .map(Instance::identity)
        .filter(each -> each.sourceObjectId() == table)
        .toList();
  }

  static TableName nameOf(int table) {
    return new TableName("dbo", "T" + table);
  }

  void restore() {
    now = backup.copy();
    snapshot = null;
    restores++;
    site.times.loseTrueTimes();
    lastWrite = new Lsn(now.end, 1);
    site.say(() -> "the source is back at " + now.end);
  }

  /** Returns its name. */
  String takeSnapshot() {
    snapshot = now.log.isEmpty() ? null : now.log.lastEntry().getValue();
    return snapshot == null ? "none" : snapshot.commit().transactionId();
  }

  void stallCapture() {
    stalledUntil = world.millis() + world.random.nextInt(4000);
  }

  void stepClock() {
    clock.step();
    site.times.loseTrueTimes();
  }

  OffsetDateTime clock() {
    return clock.now();
  }
}
