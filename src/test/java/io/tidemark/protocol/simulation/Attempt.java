package io.tidemark.protocol.simulation;

import io.tidemark.config.Tuning;
import io.tidemark.model.Increment;
import io.tidemark.model.IncrementId;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.Chain;
import io.tidemark.protocol.Clock;
import io.tidemark.protocol.Lease;
import io.tidemark.protocol.Ports;
import io.tidemark.protocol.ReadLoop;
import io.tidemark.protocol.RebuildWatcher;
import io.tidemark.protocol.Slicer;
import io.tidemark.protocol.Source;
import io.tidemark.protocol.Start;
import io.tidemark.protocol.Tasks;
import io.tidemark.protocol.Warehouse;
import io.tidemark.protocol.simulation.FakeWarehouse.StagedBatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** One deployment of a job's tasks, until it fails or is stopped. It is the source task too. */
final class Attempt implements Tasks {
  private static final int ATTEMPTS_BEFORE_RESTART = 5;

  private final World world;
  private final Job job;
  private final String name;
  private final Checkpoint restored;
  private final List<World.Actor> actors = new ArrayList<>();
  private final Warehouse warehouse;
  private final Lease lease;
  private final Slicer slicer;
  private final Dataflow dataflow;
  private final SourceConnection.Binding binding;
  private ReadLoop loop;
  private long run;
  private long nextRead;
  private long nextBeat;
  private long frozenUntil;
  private boolean ended;

  Attempt(World world, Job job, String name, int parallelism, Checkpoint restored) {
    this.world = world;
    this.job = job;
    this.name = name;
    this.restored = restored;
    this.warehouse = new WarehouseConnection(world, this);
    this.lease = new Lease("sales", world.tuning, job.submission, world.random);
    this.slicer =
        new Slicer(world.tuning.with(job.publish), restored == null ? null : restored.source);
    this.binding = new SourceConnection.Binding(job.facts, world.operator.archives);
    this.dataflow = new Dataflow(world, job, this, warehouse, slicer, parallelism, restored);
    act(() -> slicer.mayBegin() && world.millis() >= nextRead, this::read);
    act(() -> loop != null && world.millis() >= nextBeat, this::beat);
  }

  /** Adds a task, whose failure fails them all. */
  World.Actor act(BooleanSupplier ready, Runnable step) {
    World.Actor actor =
        new World.Actor(
            () -> world.millis() >= frozenUntil && ready.getAsBoolean(),
            () -> {
              try {
                step.run();
              } catch (RestartNeeded | TidemarkException | CancellationException e) {
                fail(e);
              }
            });
    actors.add(actor);
    world.add(actor);
    return actor;
  }

  private void read() {
    if (!retrying(() -> loop == null ? begin() : loop.step())) {
      nextRead =
          world.millis() + (loop == null ? world.tuning.pollInterval() : loop.pause()).toMillis();
    }
  }

  private boolean begin() {
    connect().rebind();
    List<StagedBatch> earlier = world.warehouse.contents().staged;
    Long restores = world.struck.get(Fault.WAREHOUSE_RESTORED);
    Start start = lease.tryAcquire(warehouse, name, job.facts).orElse(null);
    if (start != null) {
      if (Objects.equals(restores, world.struck.get(Fault.WAREHOUSE_RESTORED))) {
        requireGone(earlier);
      }
      run = start.published().run();
      Ports ports =
          new Ports(this::connect, warehouse, dataflow, new AttemptClock(), this, new Unwatched());
      loop = new ReadLoop(world.tuning, ports, start, new Chain(start, dataflow));
    }
    return start != null;
  }

  /** Otherwise loads that keep failing before their publish would fill the warehouse. */
  private void requireGone(List<StagedBatch> ofEarlierRuns) {
    for (StagedBatch batch : world.warehouse.contents().staged) {
      if (ofEarlierRuns.contains(batch)) {
        throw new Violation(
            "Not bounded: " + name + " begins beside the staged rows of " + batch.increment());
      }
    }
  }

  private Source connect() {
    return new SourceConnection(world, name, this::reachOut, binding);
  }

  /** A job whose file differs from what {@code init} has stored does not run. */
  void bind(Map<Integer, Definition> stored) {
    binding.definitions = stored;
  }

  boolean lists(int fact) {
    return job.facts.contains(fact);
  }

  private void beat() {
    nextBeat = world.millis() + Lease.beatInterval(world.tuning).toMillis();
    lease.beat(warehouse);
  }

  /**
   * Before each call to a database: others may run, and this attempt may freeze or end meanwhile.
   */
  void reachOut() {
    world.interleave();
    while (!ended && world.millis() < frozenUntil) {
      world.step();
    }
    if (ended) {
      throw new CancellationException();
    }
  }

  void fail(RuntimeException cause) {
    if (ended) {
      return;
    }
    world.say(() -> name + " fails: " + cause.getMessage());
    end(true);
    if (job.attempt == this) {
      if (cause instanceof TidemarkException error) {
        world.operator.ended(job, error);
      } else {
        job.restart();
      }
    }
  }

  /** Only an orderly end releases the lease. */
  void end(boolean orderly) {
    if (!ended && orderly) {
      lease.release(warehouse);
    }
    ended = true;
    world.remove(actors);
  }

  boolean isReplaced() {
    return run != 0 && run != world.warehouse.contents().published.run();
  }

  boolean hasEnded() {
    return ended;
  }

  void freeze() {
    frozenUntil =
        world.millis() + world.random.nextLong(2 * world.tuning.writerTimeout().toMillis());
    world.say(() -> name + " freezes until " + frozenUntil / 1000.0);
  }

  boolean belongsTo(String submission) {
    return job.submission.id().equals(submission);
  }

  List<IncrementId> restoredIncrements() {
    // A job that publishes when staged does not wait for what one of the other mode has left.
    return restored == null || job.publish == Tuning.Publish.WHEN_STAGED
        ? List.of()
        : restored.committables.stream()
            .flatMap(each -> each.increments().stream())
            .map(Increment::id)
            .toList();
  }

  @Override
  public <T> T retrying(Supplier<T> work) {
    for (int attempt = 1; ; attempt++) {
      try {
        return work.get();
      } catch (TransientFault e) {
        world.say(() -> name + " retries: " + e.getMessage());
        if (attempt == ATTEMPTS_BEFORE_RESTART) {
          throw new RestartNeeded("Still failing");
        }
      }
    }
  }

  @Override
  public <T> Task<T> start(Supplier<T> work) {
    return new Background<>(work);
  }

  @Override
  public String toString() {
    return name;
  }

  /** It runs at a later step, or when it is waited for. */
  private final class Background<T> implements Task<T> {
    private final Supplier<T> work;
    private final World.Actor actor;
    private boolean done;
    private T result;
    private RuntimeException failure;

    Background(Supplier<T> work) {
      this.work = work;
      this.actor = act(() -> true, this::run);
    }

    private void run() {
      actors.remove(actor);
      world.remove(List.of(actor));
      try {
        result = work.get();
      } catch (TransientFault | RestartNeeded | TidemarkException | CancellationException e) {
        failure = e;
      }
      done = true;
    }

    @Override
    public boolean isDone() {
      return done;
    }

    @Override
    public T join() {
      if (!done) {
        run();
      }
      if (failure != null) {
        throw failure;
      }
      return result;
    }
  }

  /** A pause is where a task learns that it has been cancelled. */
  private final class AttemptClock implements Clock {
    @Override
    public Duration elapsed() {
      return world.elapsed();
    }

    @Override
    public void pause(Duration span) {
      world.pause(span);
      reachOut();
    }
  }

  private static final class Unwatched implements RebuildWatcher {
    @Override
    public void begun(long request, Set<Integer> facts, boolean tailPaused) {}

    @Override
    public void waitingForCapture() {}

    @Override
    public void waitingForOthers() {}

    @Override
    public void read() {}

    @Override
    public void givenUp() {}
  }
}
