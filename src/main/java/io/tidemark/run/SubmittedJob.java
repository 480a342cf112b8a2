package io.tidemark.run;

import io.tidemark.config.PipelineConfig;
import io.tidemark.config.Tuning;
import io.tidemark.jdbc.SessionPool;
import io.tidemark.protocol.Submission;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What a job's source tasks are given. It travels in the job graph. */
public record SubmittedJob(PipelineConfig pipeline, Submission submission, int parallelism)
    implements Serializable {

  /**
   * Whether each run publishes through a {@link io.tidemark.protocol.Lane}. If not, its rows go
   * into Flink's stream, and so to the window and the two-phase-commit sink.
   */
  public boolean usesLanes() {
    return pipeline.hasSources() || pipeline.tuning().publish() == Tuning.Publish.WHEN_STAGED;
  }

  /**
   * The pool for a task that reads this many sources, with their share of {@code
   * warehouse-connections}. Null unless the file lists its sources by name.
   */
  public @Nullable SessionPool newPool(int sources) {
    long share =
        (long) pipeline.tuning().warehouseConnections() * sources / pipeline.feeds().size();
    // At least one for heartbeats and one for work. A slow source can hold two, for a publish and a
    // compaction, so several sources need a fourth.
    int least = sources > 1 ? 4 : 2;
    return pipeline.hasSources() ? new SessionPool((int) Math.max(least, share)) : null;
  }

  /**
   * With {@code sources}, each lane has one worker, so that it borrows one connection at a time.
   */
  int workersPerLane() {
    return pipeline.hasSources() ? 1 : parallelism + 1;
  }
}
