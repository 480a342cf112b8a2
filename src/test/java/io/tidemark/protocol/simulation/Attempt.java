package io.tidemark.protocol.simulation;

import io.tidemark.config.Tuning;
import io.tidemark.model.Increment;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Publication;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One deployment of a job's tasks, until it fails or is stopped. */
final class Attempt {
  final Job job;
  final List<Keeper> keepers = new ArrayList<>();
  final Dataflow dataflow;
  final CheckpointOracle checkpoints = new CheckpointOracle();

  private final World world;
  private final String name;
  private final Checkpoint restored;
  private final List<World.Actor> actors = new ArrayList<>();
  private long frozenUntil;
  private boolean ended;

  Attempt(World world, Job job, String name, Checkpoint restored) {
    this.world = world;
    this.job = job;
    this.name = name;
    this.restored = restored;
    for (Site site : world.sites) {
      keepers.add(new Keeper(site, this, restored == null ? null : restored.sources.get(site)));
    }
    this.dataflow = new Dataflow(world, this, restored);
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
        world.operator.ended(job, keepers.get(0).run, error);
      } else {
        job.restart();
      }
    }
  }

  void end(boolean orderly) {
    keepers.forEach(keeper -> keeper.run.end(orderly));
    ended = true;
    world.remove(actors);
  }

  boolean isFrozen() {
    return world.millis() < frozenUntil;
  }

  /** Without lanes it is Flink that waits for the checkpoint. */
  void requireMayPublish(Publication publication) {
    if (job.tuning.publish() == Tuning.Publish.WHEN_STAGED) {
      world.count(
          world.hasSeveralSources()
              ? Action.LANE_PUBLISHES_WHEN_STAGED
              : Action.PUBLISH_WHEN_STAGED);
    } else if (job.usesLanes()) {
      publication.increments().forEach(checkpoints::requireCovered);
      world.count(Action.LANE_PUBLISHES_AT_CHECKPOINT);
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

  List<Increment> restoredIncrements() {
    // A job with lanes does not wait for what the sink has left.
    return restored == null || job.usesLanes()
        ? List.of()
        : restored.committables.stream().flatMap(each -> each.increments().stream()).toList();
  }

  @Override
  public String toString() {
    return name;
  }
}
