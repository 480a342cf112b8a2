package io.tidemark.protocol.simulation;

import io.tidemark.config.Tuning;
import io.tidemark.protocol.Submission;
import java.util.Set;

/** A submitted job, through its restarts, and the coordinator of its checkpoints. */
final class Job {
  final Submission submission;
  final Set<Integer> facts;
  final Tuning tuning;
  final int parallelism;
  Attempt attempt;

  private final World world;
  private Checkpoint latest;
  private long lastCheckpointId;
  private int attempts;

  Job(World world, Submission submission, Set<Integer> facts, Checkpoint savepoint) {
    this.world = world;
    this.submission = submission;
    this.facts = facts;
    this.parallelism = 1 + world.random.nextInt(3);
    this.tuning =
        world.tuning.with(
            world.random.nextBoolean() ? Tuning.Publish.AT_CHECKPOINT : Tuning.Publish.WHEN_STAGED);
    this.latest = savepoint;
    this.lastCheckpointId = savepoint == null ? 0 : savepoint.id;
    restart();
  }

  void restart() {
    attempt = new Attempt(world, this, submission.id() + "." + ++attempts, latest);
    world.say(
        () ->
            "%s starts %s, with facts %s on %s tasks, publishing %s"
                .formatted(
                    attempt,
                    latest == null ? "without state" : "from checkpoint " + latest.id,
                    facts,
                    parallelism,
                    tuning.publish()));
  }

  boolean usesLanes() {
    return world.hasSeveralSources() || tuning.publish() == Tuning.Publish.WHEN_STAGED;
  }

  /** A lane must be right with any number, whichever the product picks. */
  int workersPerLane() {
    return parallelism;
  }

  boolean hasRestarted() {
    return attempts > 1;
  }

  long nextCheckpointId() {
    return ++lastCheckpointId;
  }

  void completed(Checkpoint checkpoint) {
    latest = checkpoint;
  }

  Checkpoint latest() {
    return latest;
  }
}
