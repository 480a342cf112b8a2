package io.tidemark.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitTimesTest {
  @ParameterizedTest
  @CsvSource({
    "12:00:00.003, 10:00:00, +02:00",
    "11:59:59.997, 10:00:00, +02:00",
    "15:45:00, 10:00:00.5, +05:45",
    "06:29:59, 10:00:00, -03:30"
  })
  void theOffsetIsFoundFromTwoClocksReadAMomentApart(
      LocalTime local, LocalTime utc, String offset) {
    OffsetDateTime now = CommitTimes.now(today(local), today(utc));

    assertThat(now.getOffset()).hasToString(offset);
    assertThat(now.toInstant()).isEqualTo(today(utc).toInstant(ZoneOffset.UTC));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # case                       | commit       | now         | previous    | result
          the first commit             | 12:00        | 12:05+02:00 |             | 12:00+02:00
          a tick after the clock       | 12:05:00.003 | 12:05+02:00 | 12:00+02:00 | 12:05:00.003+02:00
          a step back of 3 ms          | 11:59:59.997 | 12:05+02:00 | 12:00+02:00 | 12:00+02:00
          a step back of an hour       | 11:00        | 12:05+02:00 | 12:00+02:00 | 12:00+02:00
          a commit from the future     | 13:00        | 12:05+02:00 | 12:00+02:00 | 12:05+02:00
          just before summer time ends | 02:59        | 02:01+01:00 | 02:58+02:00 | 02:59+02:00
          just after summer time ends  | 02:00:30     | 02:01+01:00 | 02:58+02:00 | 02:00:30+01:00
          in the hour that came twice  | 02:30        | 04:00+01:00 | 02:10+02:00 | 02:30+01:00
          before summer time begins    | 01:59        | 03:01+02:00 | 01:58+01:00 | 01:59+01:00
          after summer time begins     | 03:00:30     | 03:01+02:00 | 01:58+01:00 | 03:00:30+02:00
          """)
  void aCommitsTimeNeverFallsAndIsNeverInTheFuture(
      String name, LocalTime commit, String now, String previous, String result) {
    assertThat(
            CommitTimes.resolve(
                today(commit), moment(now), previous == null ? null : moment(previous)))
        .as(name)
        .hasToString(moment(result).toString());
  }

  private static LocalDateTime today(LocalTime time) {
    return time.atDate(LocalDate.of(2024, 10, 27));
  }

  private static OffsetDateTime moment(String time) {
    return OffsetDateTime.parse("2024-10-27T" + time);
  }
}
