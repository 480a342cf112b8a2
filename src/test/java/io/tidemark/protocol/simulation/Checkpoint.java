package io.tidemark.protocol.simulation;

import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Committable;
import io.tidemark.protocol.SourceState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Flink's state: the sources', the open windows, and the committables that await their commit. */
final class Checkpoint {
  record Timed(StreamItem item, long slice) {}

  final long id;
  final List<Timed> windows = new ArrayList<>();
  final Map<Site, SourceState> sources = new HashMap<>();

  /** Null until the barrier has reached the committer. */
  List<Committable> committables;

  Checkpoint(long id) {
    this.id = id;
  }
}
