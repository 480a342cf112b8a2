package io.tidemark.protocol;

import java.io.Serializable;

/**
 * One submitted job, through all its restarts. Flink's job id will not do: it is the same for every
 * job of an application cluster.
 *
 * @param takeOver whether it displaces a live writer
 */
public record Submission(String id, boolean takeOver) implements Serializable {}
