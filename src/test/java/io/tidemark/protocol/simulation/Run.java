package io.tidemark.protocol.simulation;

import io.tidemark.model.Lsn;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.Chain;
import io.tidemark.protocol.Clock;
import io.tidemark.protocol.Lease;
import io.tidemark.protocol.LowMarks;
import io.tidemark.protocol.Output;
import io.tidemark.protocol.Ports;
import io.tidemark.protocol.ReadLoop;
import io.tidemark.protocol.RebuildWatcher;
import io.tidemark.protocol.Source;
import io.tidemark.protocol.Start;
import io.tidemark.protocol.Submission;
import io.tidemark.protocol.Tasks;
import io.tidemark.protocol.simulation.FakeWarehouse.StagedBatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One life of a source's reading, as {@code PipelineRun}. A failure of any of its tasks ends it.
 */
final class Run implements Tasks {
  private static final int ATTEMPTS_BEFORE_RESTART = 5;

  final Site site;
  final Attempt attempt;
  final WarehouseConnection warehouse;
  final Lease lease;

  private final World world;
  private final Job job;
  private final String name;
  private final Consumer<RuntimeException> onFailure;
  private final List<World.Actor> actors = new ArrayList<>();
  private final SourceConnection.Binding binding;
  private Output output;
  private ReadLoop loop;
  private long nextRead;
  private long nextBeat;
  private boolean ended;

  Run(
      Site site,
      Attempt attempt,
      String name,
      Submission submission,
      Consumer<RuntimeException> onFailure) {
    this.site = site;
    this.attempt = attempt;
    this.world = site.world;
    this.job = attempt.job;
    this.name = name;
    this.onFailure = onFailure;
    this.warehouse = new WarehouseConnection(this);
    this.lease = new Lease("sales", world.tuning, submission, world.random);
    this.binding = new SourceConnection.Binding(job.facts, world.operator.archives);
  }

  void readInto(Output downstream, BooleanSupplier mayBegin) {
    output = downstream;
    act(() -> mayBegin.getAsBoolean() && world.millis() >= nextRead, this::read);
    act(() -> loop != null && world.millis() >= nextBeat, this::beat);
  }

  World.Actor act(BooleanSupplier ready, Runnable step) {
    World.Actor actor =
        attempt.actor(
            ready,
            step,
            failure -> {
              if (!ended) {
                onFailure.accept(failure);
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
    List<StagedBatch> earlier = site.warehouse.contents().staged;
    Long restores = world.struck.get(Fault.WAREHOUSE_RESTORED);
    Start start = lease.tryAcquire(warehouse, name, job.facts).orElse(null);
    if (start != null) {
      if (Objects.equals(restores, world.struck.get(Fault.WAREHOUSE_RESTORED))) {
        requireGone(earlier);
      }
      Ports ports =
          new Ports(
              this::connect,
              warehouse,
              output,
              new RunClock(),
              this,
              new Unwatched(),
              NettingInMemory::new,
              this::exactAmong);
      loop = new ReadLoop(job.tuning, ports, start, new Chain(start, output));
    }
    return start != null;
  }

  /** As a comparison at the published mark, which leaves out closed and small facts. */
  private Set<Integer> exactAmong(Set<Integer> facts, Lsn reached) {
    FakeWarehouse.Contents now = site.warehouse.contents();
    Set<Integer> exact = new TreeSet<>(facts);
    exact.removeIf(
        fact ->
            !now.live.contains(fact)
                || now.closedBelow(fact) > 0
                || Oracle.hasMissedAPurge(now, fact, site.source.now.tables)
                || world.random.nextBoolean());
    if (exact.isEmpty()
        || reached.isAfter(now.published.lsn())
        || LowMarks.isRestored(connect(), now.published.mark())) {
      return Set.of();
    }
    world.count(Action.RESYNC_LEAVES_AN_EXACT_FACT);
    return exact;
  }

  /** Otherwise loads that keep failing before their publish would fill the warehouse. */
  private void requireGone(List<StagedBatch> ofEarlierRuns) {
    for (StagedBatch batch : site.warehouse.contents().staged) {
      if (ofEarlierRuns.contains(batch)) {
        throw new Violation(
            "Not bounded: " + name + " begins beside the staged rows of " + batch.increment());
      }
    }
  }

  private Source connect() {
    return new SourceConnection(site, name, this::reachOut, binding);
  }

  /** A job whose file differs from what {@code init} has stored does not run. */
  void bind(Map<Integer, Definition> stored) {
    binding.definitions = stored;
  }

  private void beat() {
    nextBeat = world.millis() + Lease.beatInterval(world.tuning).toMillis();
    lease.beat(warehouse);
  }

  /** Before each call to a database: others may run, and this run may freeze or end meanwhile. */
  void reachOut() {
    world.interleave();
    while (!ended && attempt.isFrozen()) {
      world.step();
    }
    if (ended) {
      throw new CancellationException();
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

  long number() {
    return lease.run();
  }

  boolean wasWriter() {
    return lease.wasHeld();
  }

  boolean isReplaced() {
    return loop != null && number() != site.warehouse.contents().published.run();
  }

  @Override
  public <T> T retrying(Supplier<T> work) {
    for (int tries = 1; ; tries++) {
      try {
        return work.get();
      } catch (TransientFault e) {
        site.say(() -> name + " retries: " + e.getMessage());
        if (tries == ATTEMPTS_BEFORE_RESTART) {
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
  private final class RunClock implements Clock {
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
