package io.tidemark.protocol.simulation;

import io.tidemark.model.Mark;
import java.util.List;
import java.util.function.Supplier;

/** The end of a run: without faults every source must catch up, whatever ails one of the others. */
record Settling(World world) {
  private static final int STEPS_TO_CATCH_UP = 20_000;

  void settle() {
    world.calmDown();
    world.operator.endOldTasks();
    world.say(() -> "the faults and the writes stop");
    catchUp(world.sites);
    if (world.hasSeveralSources()) {
      world.count(world.sites.size() == 2 ? Action.TWO_SOURCES : Action.THREE_SOURCES);
      troubleOne();
      catchUp(world.sites);
    }
    for (Site site : world.sites) {
      FakeWarehouse.Contents warehouse = site.warehouse.contents();
      for (int fact : warehouse.live) {
        if (Oracle.hasMissedAPurge(warehouse, fact, site.source.now.tables)) {
          site.warehouse.requestResync(null, fact);
        }
      }
    }
    catchUp(world.sites);
    for (Site site : world.sites) {
      Oracle.requireTotals(site.warehouse.contents(), site.source.now.tables, "now");
    }
  }

  /**
   * The trouble lasts until the others have published new writes, and a resync if there is room.
   */
  private void troubleOne() {
    Site troubled = world.pick(world.sites);
    List<Site> others = FakeWarehouse.without(world.sites, troubled::equals);
    boolean roomToLoad = true;
    Action outcome;
    switch (world.random.nextInt(3)) {
      case 0 -> {
        outcome = Action.OTHERS_PASS_A_STOPPED_SOURCE;
        stop(troubled);
      }
      case 1 -> {
        outcome = Action.OTHERS_PASS_AN_UNREACHABLE_SOURCE;
        mayBeginResync(troubled);
        troubled.unreachable = true;
      }
      default -> {
        outcome = Action.OTHERS_PASS_A_STALLED_PUBLISH;
        troubled.publishesFrom = Long.MAX_VALUE;
        roomToLoad = !mayBeginResync(troubled) || world.tuning.loadsAtOnce() > 1;
      }
    }
    troubled.say(() -> "is in trouble until " + outcome);
    world.sites.forEach(site -> site.source.write());
    if (roomToLoad) {
      world.pick(others).warehouse.requestResync(null, null);
    }
    catchUp(others);
    world.count(outcome);
    troubled.neglected = false;
    troubled.unreachable = false;
    troubled.publishesFrom = 0;
  }

  private void stop(Site site) {
    site.neglected = true;
    site.struck.add(Fault.CLEANUP_OVERTAKES);
    site.source.purgeUnread();
    await(
        () ->
            world.operator.keepers().anyMatch(each -> each.site == site && each.awaitsResync())
                ? null
                : "source " + site + " goes on although its changes are purged");
  }

  /** So that the trouble strikes a source that holds a claim to load. */
  private boolean mayBeginResync(Site site) {
    if (world.random.nextBoolean()) {
      return false;
    }
    site.warehouse.requestResync(null, null);
    await(
        () -> {
          FakeWarehouse.Contents now = site.warehouse.contents();
          return now.loadingRun == now.published.run() || now.resyncs.isEmpty()
              ? null
              : "source " + site + " does not begin its resync";
        });
    return true;
  }

  private void catchUp(List<Site> sites) {
    await(
        () -> {
          for (Site site : sites) {
            String lacking = lacking(site);
            if (lacking != null) {
              return lacking + " for source " + site;
            }
          }
          return null;
        });
  }

  private void await(Supplier<String> lack) {
    long deadline = world.steps() + STEPS_TO_CATCH_UP;
    for (String lacking = lack.get(); lacking != null; lacking = lack.get()) {
      if (world.steps() > deadline) {
        throw new Violation("Stuck: " + lacking);
      }
      world.step();
    }
  }

  /** Null once the source has caught up. */
  private String lacking(Site site) {
    FakeWarehouse.Contents warehouse = site.warehouse.contents();
    Mark mark = warehouse.published.mark();
    FakeSource.Entry atMark = mark == null ? null : site.source.now.log.get(mark.lsn());
    if (atMark == null || site.source.lastWrite.isAfter(mark.lsn())) {
      return "the last commit is not published";
    }
    if (world.operator.jobs.size() != 1
        || warehouse.published.last().run() != warehouse.published.run()) {
      return "no one job is publishing";
    }
    // The last publish may be an ended job's.
    if (world.operator.keepers().anyMatch(each -> each.site == site && each.awaitsResync())) {
      return "the job waits for a resync";
    }
    if (!warehouse.resyncs.isEmpty()
        || !warehouse.live.containsAll(world.operator.jobs.get(0).facts)) {
      return "a load or a resync is not done";
    }
    // A backup can hold rows that the run has since removed. They stay until it is replaced.
    boolean restored = world.struck.containsKey(Fault.WAREHOUSE_RESTORED);
    if (!warehouse.staged.stream()
        .allMatch(batch -> restored && batch.increment().run() == warehouse.published.run())) {
      return "staged rows are left behind";
    }
    // Last, since it is the slowest.
    return atMark.commit().identity().equals(mark.commit()) ? null : "the mark is of a lost commit";
  }
}
