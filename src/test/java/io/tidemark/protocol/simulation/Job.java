package io.tidemark.protocol.simulation;

import io.tidemark.protocol.Submission;
import java.util.Set;

/** A submitted job, through its restarts, and the coordinator of its checkpoints. */
final class Job {
  final Submission submission;
  final Set<Integer> facts;
  Attempt attempt;

  private final World world;
  private final int parallelism;
  private Checkpoint latest;
  private long lastCheckpointId;
  private int attempts;

  Job(World world, Submission submission, Set<Integer> facts, Checkpoint savepoint) {
    this.world = world;
    this.submission = submission;
    this.facts = facts;
    this.parallelism = 1 + world.random.nextInt(3);
    this.latest = savepoint;
    this.lastCheckpointId = savepoint == null ? 0 : savepoint.id;
    restart();
  }

  void restart() {
    attempt = new Attempt(world, this, submission.id() + "." + ++attempts, parallelism, latest);
    world.say(
        () ->
            "%s starts %s, with facts %s on %s tasks"
                .formatted(
                    attempt,
                    latest == null ? "without state" : "from checkpoint " + latest.id,
                    facts,
                    parallelism));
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
