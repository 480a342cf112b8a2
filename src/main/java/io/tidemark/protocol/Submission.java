package io.tidemark.protocol;

import java.io.Serializable;
import java.util.UUID;

/**
 * One submitted job, through all its restarts. Flink's job id will not do: it is the same for every
 * job of an application cluster.
 *
 * @param takeOver whether it displaces a live writer
 */
public record Submission(String id, boolean takeOver) implements Serializable {
  public static Submission create(boolean takeOver) {
    return new Submission(UUID.randomUUID().toString(), takeOver);
  }
}
