package io.tidemark.protocol.simulation;

import io.tidemark.config.Tuning;
import io.tidemark.model.Increment;
import io.tidemark.model.IncrementId;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Publication;
import io.tidemark.protocol.Slicer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One deployment of a job's tasks, until it fails or is stopped. */
final class Attempt {
  final Job job;

  /** None with one source, whose run lasts as long as the attempt. */
  final List<Keeper> keepers = new ArrayList<>();

  final CheckpointOracle checkpoints = new CheckpointOracle();

  private final World world;
  private final String name;
  private final Checkpoint restored;
  private final List<World.Actor> actors = new ArrayList<>();
  private Run soleRun;
  private long frozenUntil;
  private boolean ended;

  Attempt(World world, Job job, String name, int parallelism, Checkpoint restored) {
    this.world = world;
    this.job = job;
    this.name = name;
    this.restored = restored;
    if (world.hasSeveralSources()) {
      keepers.addAll(new LaneDataflow(world, this, parallelism, restored).keepers());
    } else {
      soleRun = new Run(world.sites.get(0), this, name, job.submission, this::fail);
      Slicer slicer =
          new Slicer(world.tuning.with(job.publish), restored == null ? null : restored.source);
      soleRun.readInto(
          new Dataflow(world, job, soleRun, slicer, parallelism, restored), slicer::mayBegin);
    }
  }

  /** Adds a task, whose failure fails them all. */
  void act(BooleanSupplier ready, Runnable step) {
    World.Actor actor = actor(ready, step, this::fail);
    actors.add(actor);
    world.add(actor);
  }

  World.Actor actor(BooleanSupplier ready, Runnable step, Consumer<RuntimeException> onFailure) {
    return new World.Actor(
        () -> !isFrozen() && ready.getAsBoolean(),
        () -> {
          try {
            step.run();
          } catch (RestartNeeded | TidemarkException | CancellationException e) {
            onFailure.accept(e);
          }
        });
  }

  void fail(RuntimeException cause) {
    if (ended) {
      return;
    }
    world.say(() -> name + " fails: " + cause.getMessage());
    end(true);
    if (job.attempt == this) {
      if (cause instanceof TidemarkException error) {
        world.operator.ended(job, soleRun, error);
      } else {
        job.restart();
      }
    }
  }

  void end(boolean orderly) {
    if (soleRun != null) {
      soleRun.end(orderly);
    }
    keepers.forEach(keeper -> keeper.end(orderly));
    ended = true;
    world.remove(actors);
  }

  boolean isFrozen() {
    return world.millis() < frozenUntil;
  }

  /** With one source it is Flink's sink that waits for the checkpoint. */
  void requireMayPublish(Publication publication) {
    if (soleRun == null && job.publish == Tuning.Publish.AT_CHECKPOINT) {
      publication.increments().forEach(checkpoints::requireCovered);
      world.count(Action.LANE_PUBLISHES_AT_CHECKPOINT);
    } else if (soleRun == null) {
      world.count(Action.LANE_PUBLISHES_WHEN_STAGED);
    }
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
  public String toString() {
    return name;
  }
}
