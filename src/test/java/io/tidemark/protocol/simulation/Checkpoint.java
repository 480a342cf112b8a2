package io.tidemark.protocol.simulation;

import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Committable;
import io.tidemark.protocol.SourceState;
import java.util.ArrayList;
import java.util.List;

/** Flink's state: the source's, the open windows, and the committables that await their commit. */
final class Checkpoint {
  record Timed(StreamItem item, long slice) {}

  final long id;
  final List<Timed> windows = new ArrayList<>();

  SourceState source;

  /** Of a job with several sources. */
  int tasks;

  /** Null until the barrier has reached the committer. */
  List<Committable> committables;

  Checkpoint(long id, SourceState source) {
    this.id = id;
    this.source = source;
  }
}
