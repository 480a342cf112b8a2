package io.tidemark.flink;

import org.apache.flink.streaming.api.functions.source.RichParallelSourceFunction;

/** As {@link SourceBase}, for a source with several tasks. */
@SuppressWarnings("deprecation")
abstract class ParallelSourceBase<T> extends RichParallelSourceFunction<T> {
  private static final long serialVersionUID = 1L;
}
