package io.tidemark.protocol.simulation;

import io.tidemark.model.Batch;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Increment;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.StreamItem;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.Lane;
import io.tidemark.protocol.Output;
import io.tidemark.protocol.Restarts;
import io.tidemark.protocol.Slicer;
import io.tidemark.protocol.SourceState;
import io.tidemark.protocol.Writer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One source of an attempt. The real {@link Slicer}, {@link Lane} and {@link Restarts} decide
 * everything. This gives them actors where {@code SourceKeeper} gives them threads, and checks what
 * they decide after a failure.
 */
final class Keeper {
  final Site site;
  final Attempt attempt;

  /** The present run, or between runs the last. */
  Run run;

  private final World world;
  private final Job job;
  private final Slicer slicer;
  private final Restarts restarts;
  private Lane lane;
  private int runs;
  private long barrier;
  private long notified;
  private boolean wasWriter;

  /** Null while a run lives. */
  private Failure failure;

  /** The time of the request for which it last resumed. */
  private long resumedFor;

  Keeper(Site site, Attempt attempt, SourceState restored) {
    this.site = site;
    this.world = site.world;
    this.attempt = attempt;
    this.job = attempt.job;
    this.slicer = new Slicer(job.tuning, restored);
    this.restarts =
        new Restarts(
            job.submission, job.tuning, world, world.hasSeveralSources(), job.hasRestarted());
    attempt.act(() -> notified != 0, this::checkpointCompleted);
    if (world.hasSeveralSources()) {
      attempt.act(() -> failure != null && world.millis() >= failure.wakesAt, () -> failure.wake());
    }
    start();
  }

  private void start() {
    failure = null;
    String name = world.hasSeveralSources() ? attempt + "" + site + ++runs : attempt.toString();
    run = new Run(site, attempt, name, restarts.ofNextRun(), this::runFailed);
    if (job.usesLanes()) {
      lane = new Lane(job.tuning, job.workersPerLane());
      for (int number = 0; number < job.workersPerLane(); number++) {
        Lane.Worker worker = lane.new Worker(number, run.warehouse, world);
        run.act(() -> world.millis() >= site.publishesFrom && worker.hasWork(), worker::step);
      }
    }
    run.readInto(new Emitter(run, lane), () -> job.usesLanes() || slicer.mayBegin());
  }

  boolean hasTaken(Checkpoint checkpoint) {
    return barrier == checkpoint.id;
  }

  void snapshot(Checkpoint checkpoint) {
    barrier = checkpoint.id;
    checkpoint.sources.put(site, slicer.state());
    if (lane != null) {
      lane.atBarrier(barrier);
    }
  }

  /** It hears of it at a later step, if at all. */
  void notifyOf(Checkpoint completed) {
    notified = world.strikes(Fault.NOTIFICATION_LOST) ? notified : completed.id;
  }

  private void checkpointCompleted() {
    if (lane != null) {
      lane.checkpointCompleted(notified);
    }
    slicer.checkpointCompleted();
    notified = 0;
  }

  /** Whether a person has seen by now that it has stopped. */
  boolean isNoticed() {
    return isStopped() && world.millis() >= failure.noticedAt;
  }

  boolean awaitsResync() {
    FakeWarehouse.Contents now = site.warehouse.contents();
    return isStopped() && (now.resyncs.isEmpty() || now.askedAt == resumedFor);
  }

  /** Whether it waits because another job has its source. */
  boolean hasYielded() {
    return isStopped() && failure.yields();
  }

  private boolean isStopped() {
    return failure != null && restarts.needsPerson();
  }

  void failRun() {
    if (failure == null) {
      runFailed(new RestartNeeded("A run has failed"));
    }
  }

  private void runFailed(RuntimeException cause) {
    Failure failed = new Failure(cause);
    wasWriter |= run.wasWriter();
    if (failed.yields() && job.submission.takeOver() && !wasWriter) {
      throw new Violation("Not taken over: " + run + " gives way to another job");
    }
    try {
      failed.sleep(restarts.after(cause, failed));
    } catch (RuntimeException ofJob) {
      attempt.fail(ofJob);
      return;
    }
    site.say(() -> run + " fails: " + cause.getMessage());
    failed.requireRightToGoOn();
    failure = failed;
    run.end(false);
    world.count(isStopped() ? Action.SOURCE_STOPS_ALONE : Action.RUN_RESTARTS_ALONE);
  }

  /** The time from a run's failure to the next run. */
  private final class Failure implements Restarts.Failed {
    private final RuntimeException cause;
    private final long noticedAt;
    private Restarts.Wait wait;
    private long wakesAt;
    private boolean inDoubt;

    /** What the warehouse has said at this waking. */
    private long askedAt;

    Failure(RuntimeException cause) {
      this.cause = cause;
      // Now and then long enough for the checks before a start to be repeated.
      this.noticedAt =
          world.millis()
              + (world.random.nextInt(12) == 0 ? 4 * job.tuning.writerTimeout().toMillis() : 0);
    }

    boolean yields() {
      return cause instanceof TidemarkException error && error.code() == ErrorCode.WRITER_ACTIVE;
    }

    void requireRightToGoOn() {
      if (yields()) {
        if (!inDoubt && writers().stream().noneMatch(writer -> attempt.belongsTo(writer.id()))) {
          throw new Violation("Idle: " + attempt + " goes on, and is the writer of no source");
        }
      } else if (cause instanceof TidemarkException error && job.attempt == attempt) {
        Operator.requireCause(run, error);
      }
    }

    void sleep(Restarts.Wait next) {
      wait = next;
      wakesAt = world.millis() + wait.pause().toMillis();
    }

    void wake() {
      askedAt = resumedFor;
      if (!wait.isOver().getAsBoolean()) {
        sleep(wait);
        return;
      }
      if (askedAt != resumedFor) {
        resumedFor = askedAt;
        world.count(Action.SOURCE_RESUMES);
      } else if (cause instanceof TidemarkException && run.wasWriter()) {
        throw new Violation("Not loud: " + run + " has stopped, and restarts with no new resync");
      }
      start();
    }

    @Override
    public boolean wasWriter() {
      return run.wasWriter();
    }

    @Override
    public boolean wasPublishing() {
      return site.warehouse.contents().published.last().run() == run.number();
    }

    @Override
    public void report(RuntimeException reported) {
      site.say(() -> run + " reports its failure");
    }

    @Override
    public void standAside() {
      run.warehouse.leave(run.number(), Writer.State.STOPPED);
    }

    @Override
    public List<Writer> writersOfAllSources() {
      ask();
      return writers();
    }

    private List<Writer> writers() {
      return world.sites.stream()
          .flatMap(each -> LockedPipeline.writers(each.warehouse.contents(), "", 0).stream())
          .toList();
    }

    @Override
    public Optional<Instant> resyncAsked() {
      FakeWarehouse.Contents now = ask();
      if (now.resyncs.isEmpty()) {
        return Optional.empty();
      }
      askedAt = now.askedAt;
      return Optional.of(Instant.ofEpochMilli(askedAt));
    }

    private FakeWarehouse.Contents ask() {
      if (world.strikes(Fault.WAREHOUSE_OUTAGE)) {
        inDoubt = true;
        throw new TransientFault("The warehouse is down");
      }
      return site.warehouse.contents();
    }
  }

  /** A run's way into its lane, or without one into Flink's stream. */
  private final class Emitter implements Output, Slicer.Downstream {
    private final Run of;
    private final Lane into;

    Emitter(Run of, Lane into) {
      this.of = of;
      this.into = into;
    }

    @Override
    public void emit(Batch batch) {
      awaitTurn();
      slicer.emit(batch, this);
    }

    @Override
    public void close(Increment increment) {
      awaitTurn();
      site.say(
          () ->
              "%s closes %s %s at %s"
                  .formatted(of, increment.kind(), increment.id(), increment.to().lsn().high()));
      attempt.checkpoints.closed(increment, barrier);
      slicer.close(increment, this);
    }

    private void awaitTurn() {
      if (into != null) {
        of.reachOut();
      }
    }

    @Override
    public boolean isBackedUp() {
      return into == null ? slicer.isBackedUp() : into.isBackedUp();
    }

    @Override
    public void collect(StreamItem item, long slice) {
      if (!world.strikes(Fault.RECORD_LOST)) {
        downstream().collect(item, slice);
      } else if (item instanceof Increment) {
        // An increment without its end is never published, and nor are those that follow it.
        site.warehouse.publishedByRun = null;
      }
    }

    @Override
    public void endSlice(long slice) {
      downstream().endSlice(slice);
    }

    private Slicer.Downstream downstream() {
      return into == null ? attempt.dataflow : into;
    }
  }
}
