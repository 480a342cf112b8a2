package io.tidemark.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.model.Hour;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpkeepConfigTest {
  @TempDir Path folder;

  @Test
  void theJobVerifiesDailyUnlessTheFileSaysOff() throws IOException {
    assertThat(read("upkeep:")).isEqualTo(UpkeepConfig.DEFAULT);
    assertThat(read("upkeep: {compact-after: 30d}").verifyEvery()).isEqualTo(Duration.ofDays(1));
    assertThat(read("upkeep: {verify-every: off}")).isEqualTo(new UpkeepConfig(null, null, null));
  }

  @ParameterizedTest
  @CsvSource({
    "03:00 UTC, 03:00, UTC",
    "3:15 America/Chicago, 03:15, America/Chicago",
    "22:30 +05:30, 22:30, +05:30"
  })
  void anHourHasItsZone(String typed, LocalTime time, ZoneId zone) throws IOException {
    assertThat(read("upkeep:\n  verify-at: " + typed).verifyAt()).isEqualTo(new Hour(time, zone));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          verify-at: "03:00"                        => with its zone
          verify-at: 03:00 CST                      => with its zone
          verify-at: 24:00 UTC                      => with its zone
          verify-at: 3:00 pm UTC                    => with its zone
          verify-at: 03:00 UTC, verify-every: 36h   => whole days
          verify-at: 03:00 UTC, verify-every: off   => whole days
          verify-every: never                       => Or write `off`
          verify-every: 0s                          => Or write `off`
          """)
  void whatHasNoOneMeaningIsRefused(String keys, String advice) {
    assertThatThrownBy(() -> read("upkeep: {" + keys + "}"))
        .hasMessageContainingAll("BAD_PIPELINE", advice);
  }

  private UpkeepConfig read(String upkeep) throws IOException {
    return Samples.read(folder, Samples.GOOD + upkeep + "\n").upkeep();
  }
}
