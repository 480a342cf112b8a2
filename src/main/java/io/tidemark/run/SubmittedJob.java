package io.tidemark.run;

import io.tidemark.config.PipelineConfig;
import io.tidemark.config.Tuning;
import io.tidemark.protocol.Submission;
import java.io.Serializable;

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

  /** Each worker costs a connection, so each of several sources gets only one. */
  int workersPerLane() {
    return pipeline.hasSources() ? 1 : parallelism + 1;
  }
}
