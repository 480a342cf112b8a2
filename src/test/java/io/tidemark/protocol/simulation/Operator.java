package io.tidemark.protocol.simulation;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.PendingResync;
import io.tidemark.protocol.Submission;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The people around a pipeline: they submit jobs, follow the runbook, and cause the faults. */
final class Operator {
  private static final int MOST_JOBS = 3;

  /** Loud, and not for nothing: the faults that can explain each stop. */
  private static final Map<ErrorCode, Set<Fault>> CAUSES =
      Map.of(
          ErrorCode.CHANGES_PURGED,
              EnumSet.of(Fault.CLEANUP_OVERTAKES, Fault.WAREHOUSE_RESTORED, Fault.SOURCE_RESTORED),
          ErrorCode.CAPTURE_MISSING, EnumSet.of(Fault.INSTANCE_DROPPED, Fault.SOURCE_RESTORED),
          ErrorCode.CAPTURE_RECREATED, EnumSet.of(Fault.INSTANCE_DROPPED, Fault.SOURCE_RESTORED),
          ErrorCode.SOURCE_RESTORED, EnumSet.of(Fault.SOURCE_RESTORED),
          ErrorCode.MARK_MOVED, EnumSet.of(Fault.MARKS_MOVED));

  final boolean archives;
  final List<Job> jobs = new ArrayList<>();

  private final World world;
  private final boolean repairsFactByFact;
  private final List<Attempt> givenUp = new ArrayList<>();
  private final List<Checkpoint> savepoints = new ArrayList<>();
  private final Set<Site> resyncDue = new LinkedHashSet<>();
  private Set<Integer> facts;
  private Checkpoint resumeFrom;
  private int submitted;

  Operator(World world) {
    this.world = world;
    this.archives = world.random.nextBoolean();
    this.repairsFactByFact = !archives && world.random.nextInt(3) == 0;
    this.facts = someFacts();
    world.add(new World.Actor(jobs::isEmpty, this::startAgain));
    if (world.hasSeveralSources()) {
      world.add(new World.Actor(() -> keepers().anyMatch(this::needsMending), this::mendASource));
    }
  }

  private Set<Integer> someFacts() {
    Set<Integer> some = new TreeSet<>(List.of(1 + world.random.nextInt(3)));
    IntStream.rangeClosed(1, 3).filter(fact -> world.random.nextBoolean()).forEach(some::add);
    return some;
  }

  private void startAgain() {
    resyncDue.forEach(site -> repair(site, facts));
    resyncDue.clear();
    submit(false, resumeFrom);
    resumeFrom = null;
  }

  Stream<Keeper> keepers() {
    return jobs.stream().flatMap(job -> job.attempt.keepers.stream());
  }

  private boolean needsMending(Keeper keeper) {
    return keeper.isNoticed()
        && (keeper.hasYielded() || (keeper.awaitsResync() && !keeper.site.neglected));
  }

  private void mendASource() {
    Keeper stopped = world.pick(keepers().filter(this::needsMending).toList());
    if (stopped.hasYielded()) {
      // Two jobs share the sources, and one of them has to go.
      stop(stopped.attempt.job, true, null);
    } else {
      repair(stopped.site, stopped.attempt.job.facts);
    }
  }

  /** Only a resync of all facts carries the archive over a gap, or settles marks that moved. */
  private void repair(Site site, Set<Integer> listed) {
    site.source.enable();
    site.warehouse.renewRequests();
    FakeWarehouse.Contents now = site.warehouse.contents();
    if (repairsFactByFact && !now.marksMoved) {
      listed.stream()
          .filter(fact -> now.resyncs.stream().noneMatch(request -> request.covers(fact)))
          .forEach(fact -> site.warehouse.requestResync(null, fact));
    } else if (now.resyncs.stream().noneMatch(PendingResync::isWhole)) {
      site.warehouse.requestResync(null, null);
    }
  }

  private boolean submit(boolean takeOver, Checkpoint savepoint) {
    return jobs.size() < MOST_JOBS
        && jobs.add(
            new Job(world, new Submission("job" + ++submitted, takeOver), facts, savepoint));
  }

  private static boolean isForRival(TidemarkException error) {
    return error.code() == ErrorCode.WRITER_ACTIVE || error.code() == ErrorCode.WRITER_DISPLACED;
  }

  /** Takes the run of its first source. If it has several, only a rival ends it. */
  void ended(Job job, Run run, TidemarkException error) {
    jobs.remove(job);
    if (!isForRival(error)) {
      requireCause(run, error);
      resyncDue.add(run.site);
    }
  }

  /** A fault of another source is no cause. */
  static void requireCause(Run run, TidemarkException error) {
    // A run that has been replaced reads on until its next heartbeat, behind its successor's
    // cleanup.
    if (!run.isReplaced()
        && CAUSES.getOrDefault(error.code(), Set.of()).stream()
            .noneMatch(run.site.struck::contains)) {
      throw new Violation("Stopped for nothing: " + error.getMessage());
    }
  }

  /** So that the lease table need not remember every job of a long run. */
  boolean mayStillRun(String submission) {
    givenUp.removeIf(Attempt::hasEnded);
    return jobs.stream().anyMatch(job -> job.submission.id().equals(submission))
        || givenUp.stream().anyMatch(attempt -> attempt.belongsTo(submission));
  }

  void mayKeep(Checkpoint savepoint) {
    if (savepoints.size() < 4) {
      savepoints.add(savepoint);
    } else if (world.random.nextBoolean()) {
      savepoints.set(world.random.nextInt(savepoints.size()), savepoint);
    }
  }

  void strike(Fault fault) {
    Site site = world.pick(world.sites);
    if (happens(fault, site)) {
      site.struck.add(fault);
      world.count(fault);
    }
  }

  /** Returns false if the fault finds nothing to strike, or must wait for its moment. */
  private boolean happens(Fault fault, Site site) {
    FakeSource source = site.source;
    FakeWarehouse warehouse = site.warehouse;
    return switch (fault) {
      case CHECKPOINT_ABORTED,
          NOTIFICATION_LOST,
          RECORD_LOST,
          SOURCE_CONNECTION_LOST,
          COMMIT_REPLY_LOST,
          WAREHOUSE_OUTAGE -> {
        world.arm(fault);
        yield false;
      }
      case TASK_FAILS -> toAJob(job -> job.attempt.fail(new RestartNeeded("A task has failed")));
      case RUN_FAILS -> toAJob(job -> world.pick(job.attempt.keepers).failRun());
      case PUBLISH_STALLED ->
          always(() -> site.publishesFrom = world.millis() + world.random.nextInt(8000));
      case JOB_KILLED ->
          toAJob(job -> stop(job, false, world.random.nextBoolean() ? job.latest() : null));
      case JOB_STOPPED -> stopAJob();
      case JOB_FROZEN -> toAJob(job -> job.attempt.freeze());
      case OLD_TASKS_WAKE -> toAJob(this::failOver);
      case SECOND_JOB -> submit(false, null);
      case TAKE_OVER -> submit(true, null);
      case OLD_SAVEPOINT ->
          !savepoints.isEmpty() && toAJob(job -> stop(job, true, world.pick(savepoints)));
      case FACTS_EDITED ->
          toAJob(
              job -> {
                facts = someFacts();
                stop(job, true, job.latest());
              });
      case STAGED_ROWS_LOST -> warehouse.loseStagedRows();
      case MARKS_MOVED -> warehouse.moveMarks();
      case INSTANCE_ADDED -> source.addInstance(world.random.nextInt(FakeSource.TABLES));
      case INSTANCE_DROPPED -> source.dropInstance();
      case CAPTURE_STALLED -> always(source::stallCapture);
      case CLEANUP_OVERTAKES -> always(source::purgeAll);
      case SOURCE_RESTORED -> always(source::restore);
      case WAREHOUSE_RESTORED -> always(world.shared::restore);
      case SOURCE_CLOCK_STEPS -> always(source::stepClock);
      case WAREHOUSE_CLOCK_STEPS -> always(world.shared::stepClock);
      case RESYNC -> mayAskForResync(site) && always(() -> warehouse.requestResync(null, null));
      case RESYNC_FROM_SNAPSHOT ->
          mayAskForResync(site)
              && always(() -> warehouse.requestResync(source.takeSnapshot(), null));
    };
  }

  private boolean mayAskForResync(Site site) {
    return site.warehouse.contents().resyncs.stream().filter(PendingResync::isWhole).count() < 2;
  }

  boolean stopAJob() {
    return toAJob(job -> stop(job, true, job.latest()));
  }

  private static boolean always(Runnable deed) {
    deed.run();
    return true;
  }

  private boolean toAJob(Consumer<Job> deed) {
    return !jobs.isEmpty() && always(() -> deed.accept(world.pick(jobs)));
  }

  private void stop(Job job, boolean orderly, Checkpoint next) {
    world.say(() -> job.attempt + (orderly ? " is stopped" : " is killed"));
    job.attempt.end(orderly);
    jobs.remove(job);
    resumeFrom = next;
  }

  /** Tasks that were given up never hear of it. Only the oldest of many lose their machine. */
  private void failOver(Job job) {
    givenUp.removeIf(Attempt::hasEnded);
    if (givenUp.size() == MOST_JOBS) {
      givenUp.remove(0).end(false);
    }
    job.attempt.freeze();
    givenUp.add(job.attempt);
    job.restart();
  }

  /** Once the faults have stopped, Flink ends the tasks that it gave up. */
  void endOldTasks() {
    givenUp.forEach(attempt -> attempt.end(false));
  }
}
