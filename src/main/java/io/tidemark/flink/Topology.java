package io.tidemark.flink;

import io.tidemark.config.PipelineConfig;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.StreamItem;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Submission;
import io.tidemark.run.SubmittedJob;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The job graph. Savepoints find their state by the uids here, which must never change.
 *
 * <p>Every job has the same operators, so that a savepoint of any mode starts any other. In one
 * that {@linkplain SubmittedJob#usesLanes uses lanes}, the sink only publishes the committables
 * that such a savepoint holds.
 */
final class Topology {
  private Topology() {}

  static void build(StreamExecutionEnvironment env, PipelineConfig config, boolean takeOver) {
    requireAlignedExactlyOnce(env);
    Configuration strict = new Configuration();
    strict.set(PipelineOptions.GENERIC_TYPES, false);
    strict.set(PipelineOptions.AUTO_GENERATE_UIDS, false);
    // No record is changed once emitted, so chained operators need no copies.
    strict.set(PipelineOptions.OBJECT_REUSE, true);
    env.configure(strict);

    Submission submission = new Submission(UUID.randomUUID().toString(), takeOver);
    SubmittedJob job = new SubmittedJob(config, submission, env.getParallelism());
    SingleOutputStreamOperator<StreamItem> changes =
        env.addSource(new ChangeSource(job), "Change tables", CodecType.ITEM).uid("source");
    DataStream<StreamItem> netted = NettingWindow.apply(byShard(changes, config));
    if (job.usesLanes()) {
      // Restored windows hold only abandoned rows. No checkpoint should wait while they are staged.
      netted = netted.filter(item -> false).uid("discard").name("Discard restored rows");
    }
    netted.sinkTo(new FactSink(config.first())).uid("sink").name("Warehouse");
  }

  private static KeyedStream<StreamItem, Integer> byShard(
      SingleOutputStreamOperator<StreamItem> changes, PipelineConfig config) {
    if (!config.hasSources()) {
      return changes.setParallelism(1).keyBy(StreamItem::shard, Types.INT);
    }
    // The scripts in deploy/ know such a job by these words.
    changes.setDescription("Stage and publish each source");
    // Nothing travels here, and a shuffle would take network buffers for each pair of tasks.
    return DataStreamUtils.reinterpretAsKeyedStream(changes, StreamItem::shard, Types.INT);
  }

  static String jobName(PipelineConfig config) {
    return "tidemark " + config.name();
  }

  /**
   * Under any other setting a barrier can overtake rows, and the staging tasks would report
   * different parts of an increment.
   */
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
