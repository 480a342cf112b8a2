package io.tidemark.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.source.cdc.CaptureJobs;
import io.tidemark.source.cdc.SourceSample;
import io.tidemark.testing.LogLines;
import java.time.Duration;
import java.time.OffsetDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The judgement at SQL Server's pace: a scan every 5 s, and a dummy entry every 5 min. */
class HealthTest {
  private static final OffsetDateTime NOW = OffsetDateTime.parse("2024-03-01T12:00:00+01:00");
  private static final Duration RETENTION = Duration.ofDays(3);
  private static final CaptureJobs JOBS = new CaptureJobs(Duration.ofSeconds(5), RETENTION, false);
  private static final Lsn MARK = new Lsn(7, 1);

  @RegisterExtension final LogLines log = new LogLines();

  /** Each number is an age in seconds. "Waiting" is the oldest commit that is not published. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # case                            | entry | change | seen  | empty | busy | mark | waiting | verdict         | lag  | capture | job
          busy                              | 2     | 2      | true  |       | 1    | 4    | 3       | CURRENT         | 3    | 2       | 1
          idle between dummy entries        | 240   |        | true  | 3     |      | 240  |         | SOURCE_IDLE     | 3    | 3       | 0
          the first change after a lull     | 2     | 2      | true  | 7     | 1    | 240  | 2       | CURRENT         | 2    | 2       | 0
          capture stopped                   | 60    | 60     | true  | 58    | 59   | 60   |         | CAPTURE_STALLED | 58   | 58      | 0
          no scan since a failover          | 60    | 60     | true  |       |      | 60   |         | CAPTURE_STALLED | 60   | 60      | 0
          empty scans, held back by replica | 900   | 900    | true  | 2     | 899  | 900  |         | CAPTURE_STALLED | 900  | 900     | 0
          capture in a backlog              | 600   | 600    | true  |       | 1    | 600  |         | CATCHING_UP     | 600  | 600     | 0
          the job in a backlog              | 2     | 2      | true  |       | 1    | 3601 | 3600    | CATCHING_UP     | 3600 | 2       | 3598
          scans unseen, busy                | 2     | 2      | false |       |      | 2    |         | CURRENT         | 2    | 2       | 0
          scans unseen, the maximum rising  | 600   | 600    | false |       | 1    | 600  |         | CATCHING_UP     | 600  | 600     | 0
          scans unseen, quiet               | 240   |        | false |       |      | 240  |         | IDLE_OR_STALLED | 240  | 240     | 0
          scans unseen, no dummy entry      | 480   |        | false |       |      | 480  |         | CAPTURE_STALLED | 480  | 480     | 0
          """)
  void judges(
      String name,
      int entry,
      Integer change,
      boolean scansSeen,
      Integer emptyScan,
      Integer busyScan,
      int mark,
      Integer waiting,
      Verdict verdict,
      long lag,
      long captureLag,
      long jobLag) {
    SourceSample sample =
        new SourceSample(
            NOW,
            waiting == null ? MARK : MARK.next(),
            ago(busyScan),
            ago(entry),
            ago(change),
            scansSeen ? new SourceSample.Scans(ago(emptyScan), ago(busyScan), false) : null,
            JOBS,
            true,
            ago(waiting));
    Health health =
        Health.of(
            sample,
            Duration.ZERO,
            new Mark(MARK, "commit", ago(mark)),
            Duration.ZERO,
            Duration.ofSeconds(30));
    assertThat(health.verdict()).isEqualTo(verdict);
    assertThat(health.lags())
        .isEqualTo(
            new Lags(
                Duration.ofSeconds(lag),
                Duration.ofSeconds(captureLag),
                Duration.ofSeconds(jobLag),
                RETENTION.minusSeconds(mark - entry)));
  }

  /** The last entry is from 02:58 summer time. The server adds the next at 03:03 winter time. */
  @ParameterizedTest
  @CsvSource({
    "02:10, true, SOURCE_IDLE",
    "03:02, true, SOURCE_IDLE",
    "02:40, false, IDLE_OR_STALLED",
    "03:10, true, CAPTURE_STALLED"
  })
  void dummyEntriesPauseInTheHourThatRepeats(String time, boolean scansSeen, Verdict verdict) {
    OffsetDateTime entry = OffsetDateTime.parse("2024-10-27T02:58+02:00");
    OffsetDateTime now = OffsetDateTime.parse("2024-10-27T" + time + "+01:00");
    SourceSample.Scans scans = new SourceSample.Scans(now.minusSeconds(3), null, false);
    SourceSample sample =
        new SourceSample(now, MARK, null, entry, null, scansSeen ? scans : null, JOBS, true, null);

    assertThat(
            Health.of(
                    sample,
                    Duration.ZERO,
                    new Mark(MARK, "commit", entry),
                    Duration.ZERO,
                    Duration.ofSeconds(30))
                .verdict())
        .isEqualTo(verdict);
  }

  @Test
  void aTroubleIsLoggedOnceWhenItBeginsAndOnceWhenItEnds() {
    HealthLog healthLog = new HealthLog();
    note(healthLog, Verdict.CURRENT, 72);
    note(healthLog, Verdict.SOURCE_IDLE, 72);
    note(healthLog, Verdict.CATCHING_UP, 30);
    assertThat(log.all()).isEmpty();

    note(healthLog, Verdict.JOB_STALLED, 19);
    note(healthLog, Verdict.JOB_STALLED, 17);
    note(healthLog, Verdict.CATCHING_UP, 19);
    note(healthLog, Verdict.CATCHING_UP, 17);
    note(healthLog, Verdict.CURRENT, 72);
    assertThat(log.all())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("WARN The job has stalled. Why."),
            line -> assertThat(line).startsWith("WARN CDC's cleanup may").contains("17 h 0 min"),
            line -> assertThat(line).isEqualTo("INFO The job has recovered. Why."),
            line -> assertThat(line).startsWith("INFO The mark is clear"));
  }

  private static void note(HealthLog healthLog, Verdict verdict, int hoursUntilCleanup) {
    Lags lags = new Lags(null, null, null, Duration.ofHours(hoursUntilCleanup));
    healthLog.note(new Health(verdict, "Why.", lags), RETENTION);
  }

  private static OffsetDateTime ago(Integer seconds) {
    return seconds == null ? null : NOW.minusSeconds(seconds);
  }
}
