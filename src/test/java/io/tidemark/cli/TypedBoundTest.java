package io.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.source.cdc.changes.Bound;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedBoundTest {
  /** Summer time ended at three that morning. */
  private static final ZonedDateTime NOW =
      ZonedDateTime.parse("2024-10-27T12:00+01:00[Europe/Berlin]");

  @ParameterizedTest
  @CsvSource({
    "2024-10-26,                      2024-10-26T00:00,       2024-10-26T23:59:59.997",
    "2024-10-26 09:30,                2024-10-26T09:30,       2024-10-26T09:30",
    "2024-10-26T07:30:00Z,            2024-10-26T09:30,       2024-10-26T09:30",
    "2024-10-27T07:30:00Z,            2024-10-27T08:30,       2024-10-27T08:30",
    "2024-10-27 07:30:00.5+00,        2024-10-27T08:30:00.5,  2024-10-27T08:30:00.5",
    "2024-10-27 02:30:00.0000000 -05:00, 2024-10-27T08:30,    2024-10-27T08:30",
    "15min,                           2024-10-27T11:45,       2024-10-27T11:45",
    "24h,                             2024-10-26T13:00,       2024-10-26T13:00",
    "999999999d,                      1753-01-01T00:00,       1753-01-01T00:00"
  })
  void eachSpellingIsReadOnTheSourcesClock(String typed, LocalDateTime from, LocalDateTime to) {
    assertThat(new TypedBound.From().convert(typed).at(NOW)).isEqualTo(new Bound.AtTime(from));
    assertThat(new TypedBound.To().convert(typed).at(NOW)).isEqualTo(new Bound.AtTime(to));
  }
}
