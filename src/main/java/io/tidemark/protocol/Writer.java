package io.tidemark.protocol;

import java.time.Duration;
import java.time.Instant;

/**
 * A submitted job that holds the lease, or once did.
 *
 * @param id made when the job is submitted, and kept through its restarts
 * @param description where it runs, for people
 * @param silence the age of its heartbeat, by the warehouse's clock
 */
public record Writer(
    String id,
    String description,
    State state,
    Instant since,
    Instant heartbeat,
    Duration silence) {
  /** The warehouse stores these names. */
  public enum State {
    ACTIVE,
    /** Stopped or restarting. */
    RELEASED,
    /**
     * One of several sources, between its runs. Another job may use it without displacing this one.
     */
    STOPPED,
    /** Another job has been the writer since. Final. */
    DISPLACED
  }

  public boolean isAlive(Duration writerTimeout) {
    return state == State.ACTIVE && silence.compareTo(writerTimeout) < 0;
  }
}
