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
  private final Attempt attempt;
  private final FakeWarehouse warehouse;

  WarehouseConnection(World world, Attempt attempt) {
    this.world = world;
    this.attempt = attempt;
    this.warehouse = world.warehouse;
  }

  private Contents ask() {
    attempt.reachOut();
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
      result = change(next -> work.apply(new LockedPipeline(world, attempt, next, afterCommit)));
      afterCommit.forEach(Runnable::run);
    } while (world.strikes(Fault.COMMIT_REPLY_LOST));
    return result;
  }

  @Override
  public Published published() {
    return ask().published;
  }

  @Override
  public List<Writer> writers(String id) {
    return LockedPipeline.writers(ask(), id, warehouse.clock());
  }

  @Override
  public boolean beat(long run) {
    return change(next -> setLease(next, run, Writer.State.ACTIVE, warehouse.clock()));
  }

  /** It is a task's last act, so it does not wait its turn. */
  @Override
  public void release(long run) {
    warehouse.change(next -> setLease(next, run, Writer.State.RELEASED, warehouse.clock()));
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
  public List<PendingResync> pendingResyncs() {
    return ask().resyncs;
  }

  @Override
  public boolean claimLoad(long run, int limit) {
    return true;
  }

  @Override
  public void giveUp(long request, String error) {
    change(next -> next.resyncs = without(next.resyncs, each -> each.id() == request));
    world.say(() -> attempt + " gives resync " + request + " up: " + error);
    Integer fact = warehouse.request(request).fact();
    if (fact != null) {
      world.count(
          attempt.lists(fact)
              ? Action.ONE_FACT_RESYNC_GIVEN_UP
              : Action.UNLISTED_FACT_RESYNC_GIVEN_UP);
    }
  }

  @Override
  public boolean stage(IncrementId increment, int staging, List<Row> rows) {
    Definition stored = ask().definitions.get(Definition.factOf(staging));
    if (staging != SourceConnection.ARCHIVE && staging != stored.staging()) {
      return false;
    }
    warehouse.change(
        next -> next.staged = plus(next.staged, new StagedBatch(increment, staging, rows)));
    world.say(() -> attempt + " stages " + increment + " for " + staging + ": " + rows);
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
