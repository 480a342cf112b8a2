package io.tidemark.protocol.simulation;

import io.tidemark.model.Batch;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Increment;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Lane;
import io.tidemark.protocol.Output;
import io.tidemark.protocol.SourceClaim;

/** As {@code SourceKeeper}: it gives one of several sources run after run, each with its lane. */
final class Keeper {
  private static final int LONGEST_PAUSE = 1000;
  private static final int WRITER_TIMEOUTS_BETWEEN_CHECKS = 3;

  final Site site;
  final Attempt attempt;

  private final World world;
  private final LaneDataflow.Task task;
  private final SourceClaim claim;
  private OpenLane open;
  private int runs;
  private long startAt;
  private boolean stopped;
  private boolean hasYielded;
  private boolean wasWriter;
  private long resyncTried;

  Keeper(Site site, Attempt attempt, LaneDataflow.Task task) {
    this.site = site;
    this.world = site.world;
    this.attempt = attempt;
    this.task = task;
    this.claim = new SourceClaim(attempt.job.submission, attempt.job.hasRestarted());
    attempt.act(() -> open == null && (world.millis() >= startAt || hasCure()), this::start);
  }

  /** The lane of the run, or null once that has ended. */
  OpenLane laneOf(long run) {
    return open != null && open.run.number() == run ? open : null;
  }

  boolean awaitsResync() {
    return stopped && !hasCure();
  }

  /** Whether it waits because another job has its source. */
  boolean hasYielded() {
    return stopped && hasYielded;
  }

  private boolean hasCure() {
    FakeWarehouse.Contents now = site.warehouse.contents();
    return stopped && !now.resyncs.isEmpty() && now.askedAt != resyncTried;
  }

  private void start() {
    if (hasCure()) {
      resyncTried = site.warehouse.contents().askedAt;
      world.count(Action.SOURCE_RESUMES);
    }
    stopped = false;
    open =
        new OpenLane(
            new Run(
                site, attempt, attempt + "" + site + ++runs, claim.ofNextRun(), this::runFailed));
  }

  void failRun() {
    if (open != null) {
      runFailed(new RestartNeeded("A run has failed"));
    }
  }

  private void runFailed(RuntimeException cause) {
    Run run = open.run;
    wasWriter |= run.wasWriter();
    hasYielded =
        cause instanceof TidemarkException error && error.code() == ErrorCode.WRITER_ACTIVE;
    if (hasYielded && attempt.job.submission.takeOver() && !wasWriter) {
      throw new Violation("Not taken over: " + run + " gives way to another job");
    }
    if (cause instanceof TidemarkException error
        && claim.endsTheJob(error, this::isWriterOfAnother)) {
      attempt.fail(error);
      return;
    }
    if (hasYielded && !isWriterOfAnother()) {
      throw new Violation("Idle: " + attempt + " goes on, and is the writer of no source");
    }
    site.say(() -> run + " fails: " + cause.getMessage());
    if (cause instanceof TidemarkException error) {
      if (attempt.job.attempt == attempt && !hasYielded) {
        Operator.requireCause(run, error);
      }
      stopped = true;
      startAt =
          run.wasWriter()
              ? Long.MAX_VALUE
              : world.millis()
                  + WRITER_TIMEOUTS_BETWEEN_CHECKS * world.tuning.writerTimeout().toMillis();
      world.count(Action.SOURCE_STOPS_ALONE);
    } else {
      startAt = world.millis() + world.random.nextInt(LONGEST_PAUSE);
      world.count(Action.RUN_RESTARTS_ALONE);
    }
    claim.runEnded(run.lease, stopped);
    run.standAside();
    open = null;
  }

  private boolean isWriterOfAnother() {
    return world.sites.stream()
        .flatMap(each -> LockedPipeline.writers(each.warehouse.contents(), "", 0).stream())
        .anyMatch(writer -> attempt.belongsTo(writer.id()));
  }

  void end(boolean orderly) {
    if (open != null) {
      open.run.end(orderly);
      open = null;
    }
  }

  /** A run's lane, and the thread that works it when it is woken. */
  final class OpenLane implements Output {
    final Lane lane = new Lane(world.tuning.with(attempt.job.publish));
    private final Run run;
    private boolean woken;

    OpenLane(Run run) {
      this.run = run;
      Lane.Worker worker = lane.new Worker(run.warehouse, world);
      run.act(
          () -> woken && world.millis() >= site.publishesFrom,
          () -> {
            woken = false;
            worker.step();
          });
      run.readInto(this, () -> true);
    }

    void wake() {
      woken = true;
    }

    boolean isClosed() {
      return open != this;
    }

    @Override
    public void emit(Batch batch) {
      run.reachOut();
      task.emit(site, batch);
    }

    @Override
    public void close(Increment increment) {
      run.reachOut();
      site.say(
          () ->
              "%s closes %s %s at %s"
                  .formatted(run, increment.kind(), increment.id(), increment.to().lsn().high()));
      task.close(site, increment);
    }

    @Override
    public boolean isBackedUp() {
      return lane.isBackedUp();
    }
  }
}
