package io.tidemark.pipeline;

import static java.util.Objects.requireNonNull;

import io.tidemark.cdc.Catalog;
import io.tidemark.cdc.CommitLog;
import io.tidemark.cdc.CommitLog.Commit;
import io.tidemark.cdc.GapTest;
import io.tidemark.cdc.InputQuery.Counts;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.PassingFault;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TidemarkException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the change tables: each step picks a range, tests for a gap, reads, and tests again. */
final class Tail {
  private static final Logger LOG = LoggerFactory.getLogger(Tail.class);

  /** An idle source is still checked, so that a dropped instance or a restore is found soon. */
  private static final Duration IDLE_CHECK_INTERVAL = Duration.ofSeconds(5);

  private final Database source;
  private final Chain chain;
  private final SchemaWatch schema;
  private final Pacing pacing;
  private final ChangeReader reader;
  private final int readers;

  private Instant nextIdleCheck = Instant.EPOCH;

  Tail(
      Database source,
      Chain chain,
      SchemaWatch schema,
      Pacing pacing,
      ChangeReader reader,
      int readers) {
    this.source = source;
    this.chain = chain;
    this.schema = schema;
    this.pacing = pacing;
    this.reader = reader;
    this.readers = readers;
  }

  /**
   * Closes at most one increment of these facts and the archive. Returns whether a backlog remains.
   */
  boolean step(Set<Integer> facts) {
    try {
      return source.call(sql -> step(sql, facts));
    } catch (PassingFault e) {
      if (e.isTimeout()) {
        pacing.timedOut();
      }
      throw e;
    } catch (TidemarkException e) {
      // A read also fails when the catalog changes under it. The catalog then names the cause.
      if (source.call(schema::rebind)) {
        throw new PassingFault("The source's schema changed during a read");
      }
      throw e;
    }
  }

  private boolean step(Sql sql, Set<Integer> facts) throws SQLException {
    Mark from = requireNonNull(chain.mark());
    CommitLog log = new CommitLog(sql);
    Lsn max = log.capturedMax();
    boolean idle = !max.isAfter(from.lsn());
    if (idle && Instant.now().isBefore(nextIdleCheck)) {
      return false;
    }
    nextIdleCheck = Instant.now().plus(IDLE_CHECK_INTERVAL);
    GapTest before = GapTest.after(sql, from);
    Plan plan = idle ? schema.check(sql, before) : schema.plan();
    Instances instances = plan.of(facts).require(before, chain.captures());
    List<ArchiveFeed> archived = plan.archive().require(before, from, chain.captures());
    if (idle) {
      return false;
    }

    List<Commit> ends = partEnds(log, from.lsn(), max);
    Mark to = log.mark(ends.get(ends.size() - 1), from);
    List<Lsn> bounds =
        Stream.concat(Stream.of(from.lsn()), ends.stream().map(Commit::lsn)).toList();
    List<ChangeFeed> feeds = new ArrayList<>(plan.of(facts).on(instances));
    feeds.addAll(archived);
    OpenIncrement increment = chain.open();
    Counts counts;
    try {
      counts = reader.read(sql.withTimeout(pacing.timeout()), feeds, bounds, increment);
      List<Catalog.Retype> history = new Catalog(sql).retypes();
      GapTest after = GapTest.after(sql, from);
      Plan now = schema.check(sql, after);
      now.of(facts).require(after, chain.captures());
      schema.checkHistory(history, facts, from.lsn());
      plan.archive().confirm(now.archive(), archived, after);
      if (!instances.pass(after)) {
        throw new PassingFault("A capture instance went away during a read; another takes over");
      }
    } catch (SQLException | RuntimeException e) {
      chain.abandon(increment);
      throw e;
    }
    List<Capture> captures = Archive.captures(instances.identities(), archived, to.lsn());
    reportSwitches(captures);
    chain.close(increment, to, captures, List.of(), 0);

    boolean backlog = max.isAfter(to.lsn());
    pacing.read(counts, backlog);
    if (!backlog) {
      reader.caughtUp();
    }
    return backlog;
  }

  /** The last commit of each reader's part. */
  private List<Commit> partEnds(CommitLog log, Lsn from, Lsn max) throws SQLException {
    int commits = pacing.commitsPerPart();
    if (pacing.isBehind()) {
      // Even parts, so that no reader is left alone with the end of the backlog.
      commits = Math.max(1, (log.count(from, max, commits * readers) + readers - 1) / readers);
    }
    List<Commit> ends = new ArrayList<>();
    for (Lsn start = from;
        ends.size() < readers && max.isAfter(start);
        start = ends.get(ends.size() - 1).lsn()) {
      Optional<Commit> end = log.after(start, commits, max);
      if (end.isEmpty()) {
        end = log.atOrBefore(max).filter(commit -> commit.lsn().equals(max));
      }
      ends.add(
          end.orElseThrow(() -> new PassingFault("Cleanup passed " + max + " before the read")));
    }
    return ends;
  }

  private void reportSwitches(List<Capture> now) {
    for (Capture old : chain.captures()) {
      now.stream()
          .filter(
              capture ->
                  capture.sourceObjectId() == old.sourceObjectId() && !capture.isSameInstance(old))
          .forEach(
              capture ->
                  LOG.info(
                      "Now reading {} from {}. `tidemark status` says when {} may be dropped.",
                      capture.table(),
                      capture.instance(),
                      old.instance()));
    }
  }
}
