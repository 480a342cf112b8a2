package io.tidemark.protocol;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The job's latest try at a comparison, until one succeeds. It is stored before the scan begins, so
 * a scan that brings the job down counts too.
 *
 * @param run the one that is scanning, or 0 once the try has failed
 * @param time when it began or, after that, failed
 * @param count how many tries in a row have had no result, with this one
 * @param error why the last of them to fail did so
 */
public record VerifyTry(long run, Instant time, int count, @Nullable String error) {
  /** So many tries may follow each other closely. After that there is one a day. */
  private static final int QUICK_TRIES = 3;

  public static VerifyTry after(@Nullable VerifyTry last, long run, Instant now) {
    return last == null
        ? new VerifyTry(run, now, 1, null)
        : new VerifyTry(run, now, last.count + 1, last.error);
  }

  /** A failure that would recur uses up the quick tries. */
  public VerifyTry failed(Instant now, String why, boolean wouldRecur) {
    return new VerifyTry(0, now, wouldRecur ? Math.max(count, QUICK_TRIES) : count, why);
  }

  /** {@code liveRun} is the writer's, or 0 if no job runs. */
  public boolean isUnderWay(long liveRun) {
    return run != 0 && run == liveRun;
  }

  /** Whether the quick tries are used up. A try that is still under way does not count. */
  public boolean needsPerson(long liveRun) {
    return (isUnderWay(liveRun) ? count - 1 : count) >= QUICK_TRIES;
  }
}
