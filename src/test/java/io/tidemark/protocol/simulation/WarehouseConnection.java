package io.tidemark.protocol.simulation;

import static io.tidemark.protocol.simulation.FakeWarehouse.plus;
import static io.tidemark.protocol.simulation.FakeWarehouse.without;

import io.tidemark.model.IncrementId;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.Row;
import io.tidemark.protocol.PendingResync;
import io.tidemark.protocol.Publication;
import io.tidemark.protocol.Published;
import io.tidemark.protocol.Warehouse;
import io.tidemark.protocol.Writer;
import io.tidemark.protocol.simulation.FakeWarehouse.Contents;
import io.tidemark.protocol.simulation.FakeWarehouse.LeaseRow;
import io.tidemark.protocol.simulation.FakeWarehouse.StagedBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The protocol's warehouse, over the fake. It does as it is told, and refuses nothing. */
final class WarehouseConnection implements Warehouse {
  private final World world;
  private final Site site;
  private final Run caller;
  private final FakeWarehouse warehouse;

  WarehouseConnection(Run caller) {
    this.world = caller.site.world;
    this.site = caller.site;
    this.caller = caller;
    this.warehouse = site.warehouse;
  }

  private Contents ask() {
    caller.reachOut();
    if (world.strikes(Fault.WAREHOUSE_OUTAGE)) {
      throw new RestartNeeded("The warehouse is still down");
    }
    return warehouse.contents();
  }

  private <T> T change(Function<Contents, T> work) {
    ask();
    return warehouse.change(work);
  }

  @Override
  public <T> T transaction(Function<Locked, T> work) {
    T result;
    do {
      List<Runnable> afterCommit = new ArrayList<>();
      long auditId = drawEarly();
      result =
          warehouse.change(
              next -> work.apply(new LockedPipeline(caller, next, auditId, afterCommit)));
      afterCommit.forEach(Runnable::run);
    } while (world.strikes(Fault.COMMIT_REPLY_LOST));
    return result;
  }

  /** Other sources go on between the drawing of an audit id and its commit. */
  private long drawEarly() {
    long auditId = world.shared.drawAuditId();
    if (world.hasSeveralSources()) {
      world.linger();
    }
    // A publish of the same source has got the lock first.
    return ask().published.lastAuditId() < auditId ? auditId : world.shared.drawAuditId();
  }

  @Override
  public Published published() {
    return ask().published;
  }

  @Override
  public List<Writer> writers(String id) {
    return LockedPipeline.writers(ask(), id, world.shared.clock());
  }

  @Override
  public boolean beat(long run) {
    return change(next -> setLease(next, run, Writer.State.ACTIVE, world.shared.clock()));
  }

  /** It is a task's last act, so it does not wait its turn. */
  @Override
  public void release(long run) {
    leave(run, Writer.State.RELEASED);
  }

  void leave(long run, Writer.State state) {
    warehouse.change(next -> setLease(next, run, state, world.shared.clock()));
  }

  private static boolean setLease(Contents next, long run, Writer.State state, long now) {
    for (LeaseRow row : next.leases) {
      if (row.run() == run && row.state() == Writer.State.ACTIVE) {
        next.leases =
            plus(without(next.leases, row::equals), new LeaseRow(row.id(), run, state, now));
        return true;
      }
    }
    return false;
  }

  @Override
  public Set<Integer> closingFacts() {
    return ask().closing;
  }

  @Override
  public List<PendingResync> pendingResyncs() {
    return ask().resyncs;
  }

  @Override
  public boolean claimLoad(long run, int limit) {
    if (!world.hasSeveralSources()) {
      return true;
    }
    ask();
    long others =
        world.sites.stream()
            .filter(other -> other != site)
            .filter(other -> other.warehouse.isAlive(other.warehouse.contents().loadingRun))
            .count();
    if (others >= limit) {
      world.count(Action.LOAD_WAITS);
      return false;
    }
    if (run != warehouse.contents().published.run()) {
      return false;
    }
    warehouse.change(next -> next.loadingRun = run);
    site.say(() -> caller + " claims a load");
    world.loads.claimed(site, run);
    return true;
  }

  @Override
  public void giveUp(long request, String error) {
    change(
        next -> {
          next.loadingRun = 0;
          next.resyncs = without(next.resyncs, each -> each.id() == request);
          return true;
        });
    world.loads.givenUp(site);
    site.say(() -> caller + " gives resync " + request + " up: " + error);
    Integer fact = warehouse.request(request).fact();
    if (fact != null) {
      world.count(
          caller.attempt.job.facts.contains(fact)
              ? Action.ONE_FACT_RESYNC_GIVEN_UP
              : Action.UNLISTED_FACT_RESYNC_GIVEN_UP);
    }
  }

  @Override
  public boolean stage(IncrementId increment, int staging, List<Row> rows) {
    Definition stored = ask().definitions.get(Definition.factOf(Math.abs(staging)));
    if (staging != SourceConnection.ARCHIVE && Math.abs(staging) != stored.staging()) {
      return false;
    }
    warehouse.change(
        next -> next.staged = plus(next.staged, new StagedBatch(increment, staging, rows)));
    site.say(() -> caller + " stages " + increment + " for " + staging + ": " + rows);
    return true;
  }

  @Override
  public void unstage(Publication publication) {
    Predicate<StagedBatch> abandoned =
        batch ->
            batch.increment().run() == publication.first().id().run()
                && publication.abandoned().contains(batch.increment().number());
    change(
        next ->
            next.staged =
                without(
                    next.staged, abandoned.or(batch -> LockedPipeline.isOf(publication, batch))));
  }

  @Override
  public Set<Long> stagedRuns() {
    return ask().staged.stream()
        .map(batch -> batch.increment().run())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  @Override
  public boolean unstageSome(long run) {
    return change(
        next -> {
          List<StagedBatch> some =
              next.staged.stream()
                  .filter(batch -> batch.increment().run() == run)
                  .limit(4)
                  .toList();
          next.staged = without(next.staged, some::contains);
          return some.size() == 4;
        });
  }
}
