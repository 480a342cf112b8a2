package io.tidemark.protocol;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import java.util.function.BooleanSupplier;

/** What a job with several sources may claim of one of them, from run to run. */
public final class SourceClaim {
  private final Submission submission;
  private boolean wasWriter;
  private boolean mayHaveBeenPickedUp;

  /** With {@code hasRunBefore}, earlier tasks of this job may have left the source stopped. */
  public SourceClaim(Submission submission, boolean hasRunBefore) {
    this.submission = submission;
    this.mayHaveBeenPickedUp = hasRunBefore;
  }

  /**
   * A take-over lasts until it has happened. After that, the job must not take back what someone
   * has started in a stopped source's place.
   */
  public Submission ofNextRun() {
    return wasWriter ? new Submission(submission.id(), false) : submission;
  }

  public void runEnded(Lease lease, boolean needsPerson) {
    wasWriter |= lease.wasHeld();
    mayHaveBeenPickedUp |= wasWriter || needsPerson;
  }

  /**
   * Whether a run's error ends all sources. Another job may have picked up just this one, which is
   * no reason to end the rest. But a job that has none of them would run and write nothing.
   */
  public boolean endsTheJob(TidemarkException error, BooleanSupplier isWriterOfAnother) {
    return error.code() == ErrorCode.WRITER_DISPLACED
        || (error.code() == ErrorCode.WRITER_ACTIVE
            && !(mayHaveBeenPickedUp && isWriterOfAnother.getAsBoolean()));
  }
}
