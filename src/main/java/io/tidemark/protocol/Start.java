package io.tidemark.protocol;

import io.tidemark.model.Capture;
import java.util.List;
import java.util.Set;

/**
 * Where the pipeline stands when a run becomes its writer.
 *
 * @param captures those in use at the mark
 * @param liveFacts those of the pipeline file that are exact at the mark
 * @param resyncs oldest first
 */
public record Start(
    Published published,
    List<Capture> captures,
    Set<Integer> liveFacts,
    List<PendingResync> resyncs) {}
