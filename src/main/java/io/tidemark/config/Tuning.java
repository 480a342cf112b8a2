package io.tidemark.config;

import java.io.Serializable;
import java.time.Duration;

/**
 * The optional {@code tuning} keys.
 *
 * @param publish what starts a publish
 * @param pollInterval the pause after a poll that found no backlog
 * @param sliceRows rows per window, which bounds the heap
 * @param incrementRows rows to fetch for one increment of a backlog
 * @param sumInSource whether the source database sums change rows before sending them
 * @param recompute whether a publish computes a whole join again in place of its change
 * @param readers connections that read a backlog at once
 * @param queryTimeout the limit for a routine call, or for silence during one
 * @param scanTimeout the same for a call whose work grows with the data
 * @param lockTimeout the longest wait for a lock
 * @param retryFor how long a transient fault is retried before Flink restarts the job
 * @param writerTimeout how old a heartbeat must be for another job to become the writer
 * @param loadsAtOnce how many of the {@code sources} may be in a load or a resync
 * @param warehouseConnections how many connections to the warehouse the {@code sources} share
 */
public record Tuning(
    Publish publish,
    Duration pollInterval,
    int sliceRows,
    int incrementRows,
    Policy sumInSource,
    Policy recompute,
    int readers,
    Duration queryTimeout,
    Duration scanTimeout,
    Duration lockTimeout,
    Duration retryFor,
    Duration writerTimeout,
    int loadsAtOnce,
    int warehouseConnections)
    implements Serializable {

  public static final Tuning DEFAULTS =
      new Tuning(
          Publish.AT_CHECKPOINT,
          Duration.ofMillis(100),
          250_000,
          200_000,
          Policy.AUTO,
          Policy.AUTO,
          2,
          Duration.ofSeconds(30),
          Duration.ofHours(1),
          Duration.ofSeconds(10),
          Duration.ofMinutes(2),
          Duration.ofSeconds(20),
          4,
          40);

  public Tuning with(Publish other) {
    return new Tuning(
        other,
        pollInterval,
        sliceRows,
        incrementRows,
        sumInSource,
        recompute,
        readers,
        queryTimeout,
        scanTimeout,
        lockTimeout,
        retryFor,
        writerTimeout,
        loadsAtOnce,
        warehouseConnections);
  }

  public enum Publish {
    AT_CHECKPOINT,
    /** As soon as every task has staged an increment's rows. */
    WHEN_STAGED
  }

  /** When to use an optimization. The result is the same either way. */
  public enum Policy {
    /** Where it seems cheaper. */
    AUTO,
    ALWAYS,
    NEVER
  }
}
