package io.tidemark.pipeline;

import io.tidemark.cdc.CommitLog;
import io.tidemark.cdc.CommitLog.Commit;
import io.tidemark.cdc.DatabaseSnapshot;
import io.tidemark.cdc.GapTest;
import io.tidemark.cdc.ScanVoid;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TidemarkException;
import io.tidemark.reconcile.Progress;
import io.tidemark.reconcile.SourceTotals;
import io.tidemark.reconcile.SourceTotals.Scan;
import io.tidemark.warehouse.Resyncs;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A load or a resync: one increment that holds the source's totals for some facts. The publish
 * subtracts what the facts already have.
 *
 * <p>The scan runs on a thread of its own, so the tail can go on beside it. Its totals are then
 * brought up to the tail's mark with the changes in between.
 */
final class Rebuild {
  private static final Logger LOG = LoggerFactory.getLogger(Rebuild.class);

  private final Set<Integer> facts;
  private final Resyncs.@Nullable Request request;
  private final PipelineConfig config;
  private final Resources resources;
  private final Chain chain;
  private final SchemaWatch schema;
  private final Progress progress;

  /** The totals at {@code commit} have been emitted under {@code increment}. */
  record Scanned(OpenIncrement increment, Commit commit, Plan plan, Instances instances) {}

  private record Start(Commit commit, Plan plan, Instances instances) {}

  Rebuild(
      Set<Integer> facts,
      Resyncs.@Nullable Request request,
      PipelineConfig config,
      Resources resources,
      Chain chain,
      SchemaWatch schema,
      Progress progress) {
    this.facts = facts;
    this.request = request;
    this.config = config;
    this.resources = resources;
    this.chain = chain;
    this.schema = schema;
    this.progress = progress;
  }

  Set<Integer> facts() {
    return facts;
  }

  Resyncs.@Nullable Request request() {
    return request;
  }

  /** Starts over after any passing fault. */
  Scanned scan() {
    Database scanning = resources.source();
    Database watching = resources.source();
    try {
      SourceTotals totals =
          new SourceTotals(scanning, watching, config.tuning().scanTimeout(), progress);
      return resources.retries().call(() -> scan(totals, watching));
    } finally {
      resources.release(scanning);
      resources.release(watching);
    }
  }

  private Scanned scan(SourceTotals totals, Database watching) {
    watching.call(schema::rebind);
    String snapshotName = request == null ? null : request.dbSnapshot();
    DatabaseSnapshot snapshot =
        snapshotName == null
            ? null
            : watching.call(sql -> DatabaseSnapshot.find(sql, snapshotName));
    Start start =
        totals.await(sql -> start(sql, snapshot), "waiting for capture to start or catch up");
    LOG.info("{} at {}.", request == null ? "Loading" : "Resyncing", start.commit().lsn());

    OpenIncrement increment = chain.open();
    Scanned scanned = new Scanned(increment, start.commit(), start.plan(), start.instances());
    List<OpenIncrement.Packer> packers = new ArrayList<>();
    List<Scan> scans = new ArrayList<>();
    for (PlannedInput planned : start.plan().inputs()) {
      OpenIncrement.Packer packer = increment.packer(planned.input());
      packers.add(packer);
      scans.add(new Scan(planned.query(), start.instances().of(planned.table()), packer));
    }
    if (scans.isEmpty()) {
      // A pipeline that only archives needs the position alone.
      return scanned;
    }
    try {
      if (snapshot == null) {
        totals.at(start.commit().lsn(), scans);
      } else {
        totals.in(snapshot, scans);
      }
      packers.forEach(OpenIncrement.Packer::flush);
    } catch (RuntimeException e) {
      chain.abandon(increment);
      throw explain(e, watching, scanned);
    }
    return scanned;
  }

  /** An old capture instance may be dropped under a scan, once the tail has left it. */
  static RuntimeException explain(RuntimeException failure, Database source, Scanned scanned) {
    boolean instanceLost =
        failure instanceof TidemarkException error
            && error.code() == ErrorCode.DATABASE_ERROR
            && !source.call(
                sql -> scanned.instances().pass(GapTest.after(sql, scanned.commit().lsn())));
    return instanceLost ? new ScanVoid("A capture instance went away during the scan") : failure;
  }

  /** The position to take totals at, once capture has got far enough for there to be one. */
  private Optional<Start> start(Sql sql, @Nullable DatabaseSnapshot snapshot) throws SQLException {
    CommitLog log = new CommitLog(sql);
    Lsn max = log.capturedMax();
    Lsn position = snapshot == null ? max : snapshot.lsn();
    if (position.isAfter(max)) {
      return Optional.empty();
    }
    Optional<Commit> commit = log.atOrBefore(position);
    GapTest gap = GapTest.after(sql, commit.map(Commit::lsn).orElse(Lsn.ZERO));
    Plan plan = schema.check(sql, gap).of(facts);
    Optional<Start> start =
        commit.flatMap(
            found -> plan.newestWhole(gap).map(chosen -> new Start(found, plan, chosen)));
    if (start.isEmpty() && snapshot != null) {
      throw snapshot.tooOld(sql);
    }
    return start;
  }

  /**
   * Closes the increment, at the run's mark if that is the later position.
   *
   * @param others the facts that are not rebuilt; if there are any, the mark must be the later one
   */
  void finish(Sql sql, Scanned scanned, ChangeReader reader, Set<Integer> others)
      throws SQLException {
    Mark mark = chain.mark();
    Mark scannedAt = new CommitLog(sql).mark(scanned.commit(), mark);
    Mark to = scannedAt;
    if (mark != null && !scannedAt.lsn().isAfter(mark.lsn()) && !GapTest.isRestored(sql, mark)) {
      to = mark;
    }
    if (to.lsn().isAfter(scannedAt.lsn())) {
      // The range grew for as long as the scan took.
      reader.read(
          sql.withTimeout(config.tuning().scanTimeout()),
          scanned.plan().on(scanned.instances()),
          List.of(scannedAt.lsn(), to.lsn()),
          scanned.increment());
    }
    List<ArchiveFeed> archived =
        ArchiveJump.read(
            sql.withTimeout(config.tuning().scanTimeout()),
            schema,
            chain,
            to.lsn(),
            scanned.increment());
    GapTest sinceScan = GapTest.after(sql, scannedAt);
    Plan plan = schema.check(sql, sinceScan);
    if (!scanned.instances().pass(sinceScan)) {
      throw new ScanVoid("Cleanup passed " + scannedAt.lsn() + " during the scan");
    }
    if (!scanned.instances().cover(plan.of(facts).tables())) {
      throw new ScanVoid("A table was replaced during the scan");
    }
    Map<Integer, Capture> captures = new HashMap<>();
    if (!others.isEmpty()) {
      plan.of(others)
          .require(GapTest.after(sql, to), chain.captures())
          .identities()
          .forEach(capture -> captures.put(capture.sourceObjectId(), capture));
    }
    scanned
        .instances()
        .identities()
        .forEach(capture -> captures.put(capture.sourceObjectId(), capture));
    chain.close(
        scanned.increment(),
        to,
        Archive.captures(List.copyOf(captures.values()), archived, to.lsn()),
        facts,
        request == null ? 0 : request.id());
    progress.step("publishing");
    LOG.info(
        "The {} has been read, and is published at the next checkpoint.",
        request == null ? "load" : "resync");
  }
}
