package io.tidemark.flink;

import org.apache.flink.streaming.api.functions.source.RichParallelSourceFunction;

/** Flink 2 moved {@code SourceFunction} to another package. */
@SuppressWarnings("deprecation")
abstract class SourceBase<T> extends RichParallelSourceFunction<T> {
  private static final long serialVersionUID = 1L;
}
