package io.tidemark.status;

import io.tidemark.model.Mark;
import io.tidemark.model.Spans;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.SourceSample;
import io.tidemark.source.cdc.SourceSample.CaptureState;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The one judgement behind {@code status}, the metrics, the log and {@code tidemark.Freshness}.
 *
 * @param reason a sentence or two for the person on call
 */
public record Health(Verdict verdict, String reason, Lags lags) {
  Health with(Verdict other, String why) {
    return new Health(other, why, lags);
  }

  /** This health, adjusted for a fact that has been waiting for its rebuild for so long. */
  Health waitingFor(TableName fact, Duration still) {
    boolean seemsCurrent = verdict == Verdict.CURRENT || verdict == Verdict.SOURCE_IDLE;
    Duration total = lags.total();
    return new Health(
        seemsCurrent ? Verdict.CATCHING_UP : verdict,
        seemsCurrent ? fact + " stands still until its rebuild is published." : reason,
        new Lags(
            total != null && total.compareTo(still) < 0 ? still : total,
            lags.capture(),
            lags.job(),
            lags.untilCleanup()));
  }

  /**
   * Judges a pipeline whose job is alive.
   *
   * @param stuck how long changes have waited without any publish
   * @param patience how long they may wait before the job counts as stalled
   */
  static Health of(
      SourceSample sample,
      Duration sampleAge,
      @Nullable Mark mark,
      Duration stuck,
      Duration patience) {
    Lags lags = Lags.of(sample, sampleAge, mark);
    CaptureState capture = sample.captureState();
    if (capture == CaptureState.STALLED) {
      return new Health(Verdict.CAPTURE_STALLED, whyStalled(sample), lags);
    }
    if (mark == null) {
      return new Health(Verdict.CATCHING_UP, "The first load is not published yet.", lags);
    }
    if (stuck.compareTo(patience) >= 0) {
      return new Health(
          Verdict.JOB_STALLED,
          "Changes have waited %s without a publish. Look for a blocked query, a very large transaction or failing checkpoints."
              .formatted(Spans.text(stuck)),
          lags);
    }
    if (lags.job() != null && lags.job().compareTo(sample.jobs().tolerance()) > 0) {
      return new Health(
          Verdict.CATCHING_UP, "The job is " + Spans.text(lags.job()) + " behind capture.", lags);
    }
    if (capture == CaptureState.BEHIND) {
      return new Health(Verdict.CATCHING_UP, "Capture is working through older commits.", lags);
    }
    if (capture == CaptureState.UNCONFIRMED) {
      return new Health(
          Verdict.IDLE_OR_STALLED,
          "Nothing new is captured, and capture's scans cannot be seen: that takes the primary and"
              + " VIEW DATABASE STATE (from SQL Server 2022, VIEW DATABASE PERFORMANCE STATE).",
          lags);
    }
    return sample.hasRecentChange()
        ? new Health(Verdict.CURRENT, "The facts are following the source.", lags)
        : new Health(Verdict.SOURCE_IDLE, "Capture is running and finds no changes.", lags);
  }

  private static String whyStalled(SourceSample sample) {
    Duration lag = sample.captureLag();
    String since = lag == null ? "yet" : "for " + Spans.text(lag);
    SourceSample.Scans scans = sample.scans();
    return "Capture has shown no progress %s. %s"
        .formatted(
            since,
            scans != null && scans.open()
                ? "One scan is still open: it is blocked, or in a very large transaction."
                : "See that SQL Server Agent and the capture job are running, and look in"
                    + " sys.dm_cdc_errors.");
  }
}
