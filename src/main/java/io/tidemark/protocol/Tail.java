package io.tidemark.protocol;

import static java.util.Objects.requireNonNull;

import io.tidemark.config.Tuning;
import io.tidemark.model.Capture;
import io.tidemark.model.Commit;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the change tables: each step picks a range, tests for a gap, reads, and tests again. */
final class Tail {
  private static final Logger LOG = LoggerFactory.getLogger(Tail.class);

  /** An idle source is still checked, so that a dropped instance or a restore is found soon. */
  private static final Duration IDLE_CHECK_INTERVAL = Duration.ofSeconds(5);

  /**
   * How long the tables must go without a change to count as quiet. It is well over the pause
   * between capture's scans, during which even a busy source looks idle.
   */
  private static final Duration QUIET_AFTER = Duration.ofSeconds(30);

  private final Source source;
  private final Warehouse warehouse;
  private final Chain chain;
  private final Pacing pacing;
  private final Readers readers;
  private final int readerCount;
  private final Interval idleCheck;
  private final Interval quiet;

  Tail(Tuning tuning, Ports ports, Source source, Chain chain) {
    this.source = source;
    this.warehouse = ports.warehouse();
    this.chain = chain;
    this.pacing = new Pacing(tuning);
    this.readers = new Readers(ports, pacing);
    this.readerCount = tuning.readers();
    this.idleCheck = new Interval(ports.clock(), IDLE_CHECK_INTERVAL);
    this.quiet = new Interval(ports.clock(), QUIET_AFTER);
    quiet.restart();
  }

  /** Whether the tables have had no change for a while. */
  boolean isQuiet() {
    return quiet.isDue();
  }

  /** Closes at most one increment of these facts and the archive. True if a backlog remains. */
  boolean step(Set<Integer> facts) {
    long version = source.bindingVersion();
    try {
      return source.session(() -> readNext(facts));
    } catch (TransientFault e) {
      if (e.isTimeout()) {
        pacing.timedOut();
      }
      throw e;
    } catch (TidemarkException e) {
      // A read also fails when the catalog changes under it. The catalog then names the cause.
      source.rebind();
      if (source.bindingVersion() != version) {
        throw new TransientFault("The source's schema changed during a read");
      }
      throw e;
    }
  }

  private boolean readNext(Set<Integer> facts) {
    Mark from = requireNonNull(chain.mark());
    Lsn max = source.capturedMax();
    boolean idle = !max.isAfter(from.lsn());
    if (idle && !idleCheck.isDue()) {
      return false;
    }
    idleCheck.restart();
    LowMarks before = LowMarks.after(source, from);
    if (idle) {
      source.checkCatalog(before);
    }
    List<Capture> through = before.require(source.tablesOf(facts), chain.captures());
    Archiving archiving = Archiving.onFrom(source, before, chain.captures());
    if (idle) {
      return false;
    }

    List<Commit> ends = partEnds(from.lsn(), max);
    Commit furthest = ends.get(ends.size() - 1);
    TimeCut cut = TimeCut.of(source, from, furthest, max);
    Mark to = cut.to();
    List<Lsn> bounds =
        Stream.of(
                Stream.of(from.lsn()),
                ends.stream().map(Commit::lsn).filter(to.lsn()::isAfter),
                Stream.of(to.lsn()))
            .flatMap(each -> each)
            .toList();
    OpenIncrement increment = chain.open();
    Counts counts;
    try {
      counts =
          readers.read(
              source,
              new Source.Selection(facts, through, archiving.parts(), from),
              bounds,
              increment);
      if (counts.examined() > 0) {
        readPurges(facts, through, from, to, increment);
      }
      confirm(facts, from, through, archiving);
    } catch (RuntimeException e) {
      chain.abandon(increment);
      throw e;
    }
    List<Capture> captures = archiving.capturesWith(through, to.lsn());
    reportSwitches(captures);
    // A mark in doubt has a time that may be too late, and later changes may be older than it. So
    // the start is recorded even if this range has no changes.
    OffsetDateTime since = counts.examined() > 0 || cut.inDoubt() ? cut.since() : null;
    chain.close(increment, since, to, captures, List.of(), 0);

    boolean backlog = max.isAfter(to.lsn());
    pacing.read(counts, backlog, !cut.end().equals(furthest));
    if (counts.examined() > 0) {
      quiet.restart();
    }
    if (!backlog) {
      readers.caughtUp();
    }
    return backlog;
  }

  /**
   * Reads the purges of the facts that are closed or closing. It asks which those are only after
   * the range is fixed. A close announces itself and then waits for the mark to pass a fence, so
   * the purges are read for every range that is published after it.
   */
  private void readPurges(
      Set<Integer> facts, List<Capture> through, Mark from, Mark to, OpenIncrement increment) {
    Set<Integer> closing = new TreeSet<>(warehouse.closingFacts());
    closing.retainAll(facts);
    if (!closing.isEmpty()) {
      source.readPurges(
          new Source.Selection(closing, through, List.of(), from),
          from.lsn(),
          to.lsn(),
          pacing.timeout(),
          increment);
    }
  }

  /**
   * The second gap test. The catalog is checked after the read too, since a schema change commits
   * before any row that it affects.
   */
  private void confirm(Set<Integer> facts, Mark from, List<Capture> through, Archiving archiving) {
    LowMarks after = LowMarks.after(source, from);
    source.checkCatalogHistory(after, facts, from.lsn());
    after.require(source.tablesOf(facts), chain.captures());
    archiving.confirm(source, after);
    if (!after.pass(through)) {
      throw new TransientFault("A capture instance went away during a read; another takes over");
    }
  }

  /** The last commit of each reader's part. */
  private List<Commit> partEnds(Lsn from, Lsn max) {
    int commits = pacing.commitsPerPart();
    if (pacing.isBehind()) {
      // Even parts, so that no reader is left alone with the end of the backlog.
      commits =
          Math.max(
              1, (source.count(from, max, commits * readerCount) + readerCount - 1) / readerCount);
    }
    List<Commit> ends = new ArrayList<>();
    for (Lsn start = from;
        ends.size() < readerCount && max.isAfter(start);
        start = ends.get(ends.size() - 1).lsn()) {
      Optional<Commit> end = source.after(start, commits, max);
      if (end.isEmpty()) {
        end = source.atOrBefore(max).filter(commit -> commit.lsn().equals(max));
      }
      ends.add(
          end.orElseThrow(() -> new TransientFault("Cleanup passed " + max + " before the read")));
    }
    return ends;
  }

  private void reportSwitches(List<Capture> now) {
    for (Capture old : chain.captures()) {
      for (Capture capture : now) {
        if (capture.sourceObjectId() == old.sourceObjectId() && !capture.isSameInstance(old)) {
          LOG.info(
              "Now reading {} from {}. `tidemark status` says when {} may be dropped.",
              capture.table(),
              capture.instance(),
              old.instance());
        }
      }
    }
  }
}
