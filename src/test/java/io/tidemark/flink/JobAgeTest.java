package io.tidemark.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobAgeTest {
  @ParameterizedTest
  @CsvSource({"0, 0, false", "0, 1, true", "11, 0, true"})
  void aRestartOrAnOldJobHasRunBefore(int minutesOld, int attempt, boolean hasRun) {
    JobAge age = new JobAge(Instant.now().minus(Duration.ofMinutes(minutesOld)));

    assertThat(age.hasRunBefore(attempt)).isEqualTo(hasRun);
  }
}
