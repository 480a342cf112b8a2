package io.tidemark.flink;

import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.config.Tuning;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.StreamItem;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Committable;
import io.tidemark.protocol.Submission;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;

/**
 * The job graph. Savepoints find their state by the uids here, which must never change.
 *
 * <p>The same stager, collector and publisher are driven by {@link FactSink} at checkpoints, by
 * {@link PublishOperator} when staged, and by a lane for each of several sources.
 */
final class Topology {
  private Topology() {}

  static void build(StreamExecutionEnvironment env, PipelineConfig config, boolean takeOver) {
    Submission submission = new Submission(UUID.randomUUID().toString(), takeOver);
    requireAlignedExactlyOnce(env);
    Configuration strict = new Configuration();
    strict.set(PipelineOptions.GENERIC_TYPES, false);
    strict.set(PipelineOptions.AUTO_GENERATE_UIDS, false);
    // No record is changed once emitted, so chained operators need no copies.
    strict.set(PipelineOptions.OBJECT_REUSE, true);
    env.configure(strict);

    DataStream<StreamItem> unpublished =
        config.hasSources()
            ? ofSeveralSources(env, config, submission)
            : ofOneSource(env, config.first(), submission);
    // Always, since a savepoint of a job that published at checkpoints may hold its committables.
    unpublished.sinkTo(new FactSink(config.first())).uid("sink").name("Warehouse");
  }

  private static DataStream<StreamItem> ofOneSource(
      StreamExecutionEnvironment env, FeedConfig config, Submission submission) {
    DataStream<StreamItem> netted =
        NettingWindow.apply(
            env.addSource(new ChangeSource(config, submission), "Change tables", CodecType.ITEM)
                .uid("source"));
    if (config.tuning().publish() == Tuning.Publish.AT_CHECKPOINT) {
      return netted;
    }
    // Without barriers to push them on, rows would wait in each network buffer for its timeout.
    env.setBufferTimeout(0);
    return publishWhenStaged(netted, config);
  }

  /**
   * Each source is read, netted, staged and published in one slot. Nothing is left for the sink.
   * The scripts in deploy/ know such a job by its last operator's name.
   */
  private static DataStream<StreamItem> ofSeveralSources(
      StreamExecutionEnvironment env, PipelineConfig config, Submission submission) {
    DataStream<Tuple2<Integer, StreamItem>> changes =
        env.addSource(
                new MultiSourceReader(config, submission),
                "Change tables",
                Types.<Tuple2<Integer, StreamItem>>TUPLE(Types.INT, CodecType.ITEM))
            .uid("source");
    DataStream<StreamItem> netted = NettingWindow.applyInPlace(changes);
    DataStream<StreamItem> rest =
        netted.transform("Stage and publish", CodecType.ITEM, new LaneOperator()).uid("lanes");
    ((PhysicalTransformation<?>) rest.getTransformation())
        .setChainingStrategy(ChainingStrategy.ALWAYS);
    // A run and its lane must share a process, even where chaining is turned off.
    Stream.of(changes, netted, rest)
        .forEach(step -> step.getTransformation().setCoLocationGroupKey("sources"));
    return rest;
  }

  /** These operators have no state, and leave nothing for the sink. */
  private static DataStream<StreamItem> publishWhenStaged(
      DataStream<StreamItem> netted, FeedConfig config) {
    DataStream<Committable> reports =
        netted.transform("Stage", CodecType.REPORT, new StageOperator(config)).uid("stage");
    ((PhysicalTransformation<?>) reports.getTransformation())
        .setChainingStrategy(ChainingStrategy.ALWAYS);
    return reports
        .global()
        .transform("Publish", CodecType.ITEM, new PublishOperator(config))
        .uid("publish")
        .setParallelism(1)
        .setMaxParallelism(1)
        // Chained to it, the sink would get that maximum too, and so refuse its own savepoints.
        .rebalance();
  }

  static String jobName(PipelineConfig config) {
    return "tidemark " + config.name();
  }

  /** Under any other setting a barrier can overtake rows, and writers would stand apart. */
  private static void requireAlignedExactlyOnce(StreamExecutionEnvironment env) {
    CheckpointConfig checkpoints = env.getCheckpointConfig();
    List<String> fixes = new ArrayList<>();
    if (!checkpoints.isCheckpointingEnabled()) {
      fixes.add("execution.checkpointing.interval, for example to 500ms");
    }
    if (checkpoints.getCheckpointingConsistencyMode() != CheckpointingMode.EXACTLY_ONCE) {
      fixes.add("execution.checkpointing.mode to EXACTLY_ONCE");
    }
    if (checkpoints.isUnalignedCheckpointsEnabled()) {
      fixes.add("execution.checkpointing.unaligned.enabled to false");
    }
    if (env.getConfiguration().get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH) {
      fixes.add("execution.runtime-mode to STREAMING");
    }
    if (!fixes.isEmpty()) {
      throw new TidemarkException(
          ErrorCode.BAD_FLINK_SETTINGS,
          "Tidemark publishes at aligned exactly-once checkpoints. In Flink's configuration, set "
              + String.join(", and ", fixes)
              + ".");
    }
  }
}
