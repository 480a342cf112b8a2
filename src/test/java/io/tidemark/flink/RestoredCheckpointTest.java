package io.tidemark.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.jdbc.PassingFault;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which failures let the committer pass over a checkpoint. */
class RestoredCheckpointTest {
  private static final long RESTORED = 5;

  @ParameterizedTest
  @CsvSource({
    "VALUE_OVERFLOW, true",
    "MARK_MOVED, true",
    "WAREHOUSE_ALTERED, true",
    "DATABASE_ERROR, true",
    "NOT_INITIALIZED, true",
    "UNREACHABLE, false",
    "LOG_FULL, false"
  })
  void onlyARejectionOfWhatWasRestored(ErrorCode code, boolean skipped) {
    TidemarkException error = new TidemarkException(code, "");

    assertThat(PublishingCommitter.maySkip(RESTORED, RESTORED, error)).isEqualTo(skipped);
    assertThat(PublishingCommitter.maySkip(RESTORED + 1, RESTORED, error)).isFalse();
  }

  @Test
  void neverAFaultThatPassesOrRetriesThatRanOut() {
    assertThat(
            List.of(
                new PassingFault("deadlock"),
                new RestartNeeded("Still failing"),
                new CancellationException()))
        .noneMatch(fault -> PublishingCommitter.maySkip(RESTORED, RESTORED, fault));
  }
}
