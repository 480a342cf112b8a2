package io.tidemark.protocol;

import io.tidemark.config.Tuning;
import io.tidemark.model.Capture;
import io.tidemark.model.Commit;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A load or a resync: one increment that holds the source's totals for some facts. The publish
 * subtracts what the facts already have.
 *
 * <p>The scan is a task of its own, so the tail can go on beside it. Its totals are then brought up
 * to the tail's mark with the changes in between. The first load has no tail, and is netted whole
 * before it is emitted, so that its publish only copies.
 *
 * @param facts those that are asked for
 * @param live the facts that follow the mark
 * @param request null for a load
 */
record Rebuild(
    Set<Integer> facts,
    Set<Integer> live,
    @Nullable PendingResync request,
    Tuning tuning,
    Ports ports,
    Chain chain) {
  private static final Logger LOG = LoggerFactory.getLogger(Rebuild.class);
  private static final Duration CAPTURE_POLL = Duration.ofMillis(100);

  /**
   * The totals at {@code commit} are emitted under {@code increment}, or wait in {@code netting}.
   *
   * @param facts those that are rebuilt
   */
  record Scanned(
      Set<Integer> facts,
      OpenIncrement increment,
      Optional<WholeNetting> netting,
      Commit commit,
      List<Capture> through,
      long bindingVersion) {
    OpenIncrement intoTotals() {
      return netting.map(whole -> new OpenIncrement(increment.id(), whole::add)).orElse(increment);
    }
  }

  long requestId() {
    return request == null ? 0 : request.id();
  }

  /** Starts over after any transient fault. */
  Scanned scan() {
    try (Source source = ports.sources().get()) {
      Set<Integer> inexact = ports.tasks().retrying(() -> toRebuild(source));
      return ports.tasks().retrying(() -> scan(source, inexact));
    }
  }

  /**
   * Leaves out the facts that are exact. A hidden table that is corrected must still agree with the
   * other tables of each fact that shares it, so those are rebuilt too.
   */
  private Set<Integer> toRebuild(Source source) {
    Set<Integer> comparable = withSharers(source, facts, live);
    comparable.retainAll(live);
    Set<Integer> exact =
        comparable.isEmpty() || (request != null && request.dbSnapshot() != null)
            ? Set.of()
            // Compare at the captured maximum. At an earlier mark, rows that the source has lost
            // since would go unnoticed.
            : ports.exactAmong().apply(comparable, source.capturedMax());
    Set<Integer> asked = new TreeSet<>(facts);
    asked.removeAll(exact);
    Set<Integer> inexact = new TreeSet<>(live);
    inexact.removeAll(exact);
    return withSharers(source, asked, inexact);
  }

  private static Set<Integer> withSharers(Source source, Set<Integer> facts, Set<Integer> among) {
    Set<Integer> all = new TreeSet<>(facts);
    while (all.addAll(source.sharingWith(all).stream().filter(among::contains).toList())) {
      // Those that were added may share with yet others.
    }
    return all;
  }

  private Scanned scan(Source source, Set<Integer> inexact) {
    source.rebind();
    String snapshot = request == null ? null : request.dbSnapshot();
    Lsn snapshotAt = snapshot == null ? null : source.snapshotPosition(snapshot);
    Optional<Scanned> begun = begin(source, inexact, snapshot, snapshotAt);
    while (begun.isEmpty()) {
      ports.watcher().waitingForCapture();
      ports.clock().pause(CAPTURE_POLL);
      begun = begin(source, inexact, snapshot, snapshotAt);
    }
    Scanned scanned = begun.get();
    LOG.info("{} at {}.", request == null ? "Loading" : "Resyncing", scanned.commit().lsn());
    // Without facts to rebuild, as in a pipeline that only archives, it needs the position alone.
    if (!inexact.isEmpty()) {
      try {
        source.readTotals(
            selection(scanned), scanned.commit().lsn(), snapshot, scanned.intoTotals());
      } catch (RuntimeException e) {
        throw abandon(source, scanned, e);
      }
    }
    return scanned;
  }

  /** Chooses the position to take totals at, once capture has got far enough. */
  private Optional<Scanned> begin(
      Source source, Set<Integer> inexact, @Nullable String snapshot, @Nullable Lsn snapshotAt) {
    Lsn max = source.capturedMax();
    Lsn position = snapshotAt == null ? max : snapshotAt;
    if (position.isAfter(max)) {
      return Optional.empty();
    }
    Optional<Commit> commit = source.atOrBefore(position);
    LowMarks marks = LowMarks.after(source, commit.map(Commit::lsn).orElse(Lsn.ZERO));
    source.checkCatalog(marks);
    long version = source.bindingVersion();
    Optional<Scanned> begun =
        commit.flatMap(
            found ->
                marks
                    .choose(source.tablesOf(inexact))
                    .map(
                        through ->
                            new Scanned(
                                inexact, chain.open(), nettingIfFirst(), found, through, version)));
    if (begun.isEmpty() && snapshot != null) {
      throw source.snapshotTooOld(snapshot);
    }
    return begun;
  }

  private Optional<WholeNetting> nettingIfFirst() {
    return chain.mark() == null ? Optional.of(ports.nettings().get()) : Optional.empty();
  }

  /**
   * Closes the increment, at the run's mark if that is the later position.
   *
   * @param others the facts that are not rebuilt; if there are any, the mark must be the later one
   */
  void finish(Source source, Scanned scanned, Set<Integer> others) {
    try {
      source.session(() -> close(source, scanned, others));
    } catch (TransientFault | TidemarkException e) {
      throw abandon(source, scanned, e);
    }
    LOG.info("The {} has been read, and is published next.", request == null ? "load" : "resync");
  }

  private Mark close(Source source, Scanned scanned, Set<Integer> others) {
    Mark mark = chain.mark();
    Mark scannedAt = source.markOf(scanned.commit(), mark);
    Mark to = scannedAt;
    // After a restore the mark moves back, but only if every live fact is rebuilt. Otherwise it
    // stays, and the gap test for the other facts below reports the restore.
    if (mark != null
        && !scannedAt.lsn().isAfter(mark.lsn())
        && (!others.isEmpty() || !LowMarks.isRestored(source, mark))) {
      to = mark;
    }
    if (to.lsn().isAfter(scannedAt.lsn())) {
      // The range grew for as long as the scan took, hence the scan's timeout.
      source.readChanges(
          selection(scanned),
          scannedAt.lsn(),
          to.lsn(),
          true,
          tuning.scanTimeout(),
          scanned.intoTotals());
    }
    source.reportLateChanges(scanned.facts(), to.lsn(), scanned.increment());
    Archiving archiving =
        Archiving.catchUp(source, chain, to.lsn(), tuning.scanTimeout(), scanned.increment());
    confirm(source, scanned, scannedAt);
    List<Capture> captures = new ArrayList<>();
    if (!others.isEmpty()) {
      captures.addAll(
          LowMarks.after(source, to).require(source.tablesOf(others), chain.captures()));
    }
    captures.addAll(scanned.through());
    scanned.netting().ifPresent(netting -> emit(netting, scanned.increment()));
    chain.close(
        scanned.increment(),
        // The mark jumps over commits whose times are not known, so the totals are unknown from
        // just after the old mark.
        mark == null || mark.equals(to) ? null : mark.justAfter(),
        to,
        archiving.capturesWith(captures, to.lsn()),
        scanned.facts(),
        requestId());
    return to;
  }

  private static void emit(WholeNetting netting, OpenIncrement increment) {
    try (netting) {
      netting.drain(
          (rows, staging) -> {
            OpenIncrement.Packer packer = increment.packer(staging);
            rows.forEach(packer);
            packer.flush();
          });
    }
  }

  private void confirm(Source source, Scanned scanned, Mark scannedAt) {
    LowMarks sinceScan = LowMarks.after(source, scannedAt);
    source.checkCatalog(sinceScan);
    if (!sinceScan.pass(scanned.through())) {
      throw new ScanVoid("Cleanup passed " + scannedAt.lsn() + " during the scan");
    }
    List<Integer> read = scanned.through().stream().map(Capture::sourceObjectId).toList();
    if (!source.tablesOf(scanned.facts()).stream()
        .allMatch(table -> read.contains(table.objectId()))) {
      throw new ScanVoid("A table was replaced during the scan");
    }
  }

  /**
   * Gives the increment up, and returns what to throw. A database error becomes a retry if the
   * catalog has changed, since a user may drop an old capture instance while the scan still reads
   * it.
   */
  private RuntimeException abandon(Source source, Scanned scanned, RuntimeException failure) {
    scanned.netting().ifPresent(WholeNetting::close);
    chain.abandon(scanned.increment());
    if (failure instanceof TidemarkException error && error.code() == ErrorCode.DATABASE_ERROR) {
      source.rebind();
      if (source.bindingVersion() != scanned.bindingVersion()) {
        return new ScanVoid("A table or a capture instance changed during the scan");
      }
    }
    return failure;
  }

  private static Source.Selection selection(Scanned scanned) {
    return new Source.Selection(scanned.facts(), scanned.through(), List.of(), null);
  }
}
