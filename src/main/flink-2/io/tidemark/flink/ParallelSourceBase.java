package io.tidemark.flink;

import org.apache.flink.streaming.api.functions.source.legacy.RichParallelSourceFunction;

/** As {@link SourceBase}, for a source with several tasks. */
abstract class ParallelSourceBase<T> extends RichParallelSourceFunction<T> {
  private static final long serialVersionUID = 1L;
}
