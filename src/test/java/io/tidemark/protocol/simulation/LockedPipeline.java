package io.tidemark.protocol.simulation;

import static io.tidemark.protocol.simulation.FakeWarehouse.plus;
import static io.tidemark.protocol.simulation.FakeWarehouse.without;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.Increment;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Row;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.PendingResync;
import io.tidemark.protocol.Publication;
import io.tidemark.protocol.Published;
import io.tidemark.protocol.Start;
import io.tidemark.protocol.Submission;
import io.tidemark.protocol.Warehouse;
import io.tidemark.protocol.Writer;
import io.tidemark.protocol.simulation.FakeWarehouse.Contents;
import io.tidemark.protocol.simulation.FakeWarehouse.LeaseRow;
import io.tidemark.protocol.simulation.FakeWarehouse.StagedBatch;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A transaction on the fake warehouse. What it has done is judged only if it commits. */
final class LockedPipeline implements Warehouse.Locked {
  private final World world;
  private final Site site;
  private final Run caller;
  private final Contents next;
  private final long auditId;
  private final List<Runnable> afterCommit;

  LockedPipeline(Run caller, Contents next, long auditId, List<Runnable> afterCommit) {
    this.world = caller.site.world;
    this.site = caller.site;
    this.caller = caller;
    this.next = next;
    this.auditId = auditId;
    this.afterCommit = afterCommit;
  }

  @Override
  public Published published() {
    return next.published;
  }

  @Override
  public List<Writer> writers(String id) {
    return writers(next, id, world.shared.clock());
  }

  static List<Writer> writers(Contents contents, String id, long now) {
    return contents.leases.stream()
        .filter(row -> row.state() != Writer.State.DISPLACED || row.id().equals(id))
        .map(
            row ->
                new Writer(
                    row.id(),
                    row.id(),
                    row.state(),
                    Instant.EPOCH,
                    Instant.ofEpochMilli(row.heartbeat()),
                    Duration.ofMillis(now - row.heartbeat())))
        .toList();
  }

  @Override
  public Start handTo(long run, Submission submission, String description, Set<Integer> facts) {
    Published before = next.published;
    next.leases =
        plus(
            next.leases.stream()
                .filter(
                    row ->
                        !row.id().equals(submission.id())
                            && row.state() != Writer.State.STOPPED
                            && world.operator.mayStillRun(row.id()))
                .map(
                    row ->
                        new LeaseRow(row.id(), row.run(), Writer.State.DISPLACED, row.heartbeat()))
                .toList(),
            new LeaseRow(submission.id(), run, Writer.State.ACTIVE, world.shared.clock()));
    next.published =
        new Published(run, before.last(), before.mark(), before.publishes(), before.lastAuditId());
    next.live = without(next.live, fact -> !facts.contains(fact));
    afterCommit.add(
        () -> {
          site.say(
              () ->
                  caller
                      + " becomes the writer, as run "
                      + Long.toHexString(run)
                      + " at "
                      + before.lsn().high());
          requireCheckpointKept(before);
          if (next.marksMoved && next.resyncs.stream().noneMatch(PendingResync::isWhole)) {
            throw new Violation("Not loud: " + caller + " begins although the marks have moved");
          }
          if (!next.resyncs.stream().allMatch(PendingResync::isWhole)) {
            world.count(Action.ONE_FACT_RESYNC_WAITS_AT_START);
          }
          caller.bind(next.definitions);
          site.warehouse.publishedByRun = new HashSet<>();
        });
    return new Start(next.published, next.captures, new TreeSet<>(next.live), next.resyncs);
  }

  /** What a restored checkpoint holds may be hours of reading, and cleanup may have passed it. */
  private void requireCheckpointKept(Published before) {
    Set<IncrementId> published = site.warehouse.publishedByRun;
    List<Increment> held = caller.attempt.restoredIncrements();
    if (next.marksMoved && held.stream().noneMatch(this::isWholeResync)) {
      // The warehouse must refuse all others, as after a run has given its resync up.
      return;
    }
    for (IncrementId restored : held.stream().map(Increment::id).toList()) {
      if (published != null && restored.run() == before.run() && !published.contains(restored)) {
        throw new Violation(
            "Checkpointed work is thrown away: " + restored + " could have been published");
      }
    }
  }

  private boolean isWholeResync(Increment increment) {
    return increment.request() != 0 && site.warehouse.request(increment.request()).isWhole();
  }

  @Override
  public void requireMarksUnmoved() {
    if (next.marksMoved) {
      throw new TidemarkException(ErrorCode.MARK_MOVED, "Something else has moved the marks");
    }
  }

  @Override
  public long append(Publication publication) {
    Published before = next.published;
    Increment last = publication.last();
    boolean wholeResync = isWholeResync(last);
    if (wholeResync) {
      next.marksMoved = false;
    }
    requireMarksUnmoved();
    Map<Integer, Map<Long, Long>> netted = new TreeMap<>();
    last.rebuiltFacts().forEach(fact -> netted.put(fact, new TreeMap<>()));
    List<Long> archived = new ArrayList<>();
    for (StagedBatch batch : next.staged) {
      for (Row row : isOf(publication, batch) ? batch.rows() : List.<Row>of()) {
        Long key = (Long) row.key().values().get(0);
        if (batch.staging() == SourceConnection.ARCHIVE) {
          archived.addAll(Collections.nCopies(row.measure(0).intValueExact(), key));
        } else if (batch.staging() > 0) {
          FactRow.add(
              netted.computeIfAbsent(Definition.factOf(batch.staging()), any -> new TreeMap<>()),
              key,
              row.measure(0).longValueExact());
        }
      }
    }
    FactTables tables = new FactTables(site, next, auditId);
    netted.forEach(
        (fact, sums) -> {
          if (last.rebuiltFacts().contains(fact)) {
            tables.rebuild(fact, sums);
          } else {
            // What a restore had undone by the close is older than the close, and so not its purge.
            if (site.source.hasCommitOf(last.to())) {
              Oracle.requirePurgesToldApart(
                  next, publication, fact, site.purgesRead.getOrDefault(fact, Set.of()));
            }
            tables.append(fact, sums);
          }
        });
    site.oracle.publishing(next, last);
    next.live = Stream.concat(next.live.stream(), last.rebuiltFacts().stream()).distinct().toList();
    next.captures = last.captures();
    next.resyncs = without(next.resyncs, each -> each.id() == last.request());
    next.published =
        new Published(
            before.run(), last.id(), last.to(), before.publishes() + 1, before.lastAuditId());
    if (tables.records() > 0 || publication.unknownFrom().isPresent()) {
      tables.record(
          last.kind(), new PublishRow.Span(publication.unknownFrom().orElse(null), false));
    }
    afterCommit.add(() -> judge(publication, before, archived));
    if (tables.hasSetAside()) {
      afterCommit.add(() -> world.count(Action.ROWS_SET_ASIDE));
    }
    if (last.request() != 0 && !wholeResync) {
      afterCommit.add(() -> world.count(Action.ONE_FACT_RESYNCED));
    }
    return tables.records();
  }

  private void judge(Publication publication, Published before, List<Long> archived) {
    Increment last = publication.last();
    site.say(
        () ->
            "%s publishes %s up to %s, (%s, %s]: %s"
                .formatted(
                    caller,
                    last.kind(),
                    last.id(),
                    publication.first().from().high(),
                    last.to().lsn().high(),
                    next.totalsAsOf(Long.MAX_VALUE)));
    world.publishes++;
    if (last.id().run() != before.run()) {
      throw new Violation("Two writers: a run that has been replaced has published " + last.id());
    }
    world.check();
    site.times.published(next, before.mark(), publication, site.oracle.trueTimeOf(last.to()));
    world.loads.published(last);
    caller.attempt.requireMayPublish(publication);
    if (before.mark() != null && last.to().time().isBefore(before.mark().time())) {
      throw new Violation("The mark's time has fallen, so totals as of a time are ambiguous");
    }
    if (site.warehouse.publishedByRun != null) {
      publication.increments().forEach(each -> site.warehouse.publishedByRun.add(each.id()));
    }
    archived.stream().sorted().forEach(this::archive);
  }

  /** The archive has each change once, and no hole that it does not own up to. */
  private void archive(long number) {
    if (number < 0) {
      next.archiveMaySkip = true;
      // A restore also turns the numbers back, and goes unnoticed once cleanup has passed the mark.
      next.archived = site.source.restores > 0 ? 0 : next.archived;
    } else if (number == next.archived + 1 || (next.archiveMaySkip && number > next.archived)) {
      next.archiveMaySkip = false;
      next.archived = number;
    } else {
      throw new Violation("The archive has change row " + number + " after " + next.archived);
    }
  }

  @Override
  public long countStaged(Publication publication, int staging) {
    return next.staged.stream()
        .filter(batch -> batch.staging() == staging && isOf(publication, batch))
        .mapToLong(batch -> batch.rows().size())
        .sum();
  }

  /** By a range of numbers, as in SQL. */
  static boolean isOf(Publication publication, StagedBatch batch) {
    IncrementId id = batch.increment();
    return id.run() == publication.first().id().run()
        && id.number() >= publication.first().id().number()
        && id.number() <= publication.last().id().number();
  }

  @Override
  public void takeTurn(Publication publication) {
    world.shared.giveTurn(next, auditId);
    if (publication.last().isRebuild()) {
      next.loadingRun = 0;
    }
  }
}
