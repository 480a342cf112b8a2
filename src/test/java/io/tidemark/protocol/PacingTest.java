package io.tidemark.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.config.Tuning;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PacingTest {
  private final Pacing pacing = new Pacing(Tuning.DEFAULTS);
  private final int aim = Tuning.DEFAULTS.incrementRows();

  @Test
  void aBacklogOfSmallCommitsIsReadInGrowingStepsUpToALimit() {
    List<Integer> steps = new ArrayList<>();
    for (int read = 0; read < 6; read++) {
      steps.add(pacing.commitsPerPart());
      pacing.read(Counts.NONE, true, false);
    }
    assertThat(steps).containsExactly(50, 800, 12_800, 204_800, 1_000_000, 1_000_000);
  }

  @Test
  void aReadThatCaughtUpSaysNothingAboutRoom() {
    pacing.read(new Counts(10, 10), false, false);
    assertThat(pacing.commitsPerPart()).isEqualTo(50);
  }

  @Test
  void aReadThatWasTooLargeShrinksTheNextButNeverToNothing() {
    pacing.read(new Counts(2L * aim, 2L * aim), false, false);
    assertThat(pacing.commitsPerPart()).isEqualTo(25);
    pacing.read(new Counts(1000L * aim, 1), true, false);
    assertThat(pacing.commitsPerPart()).isOne();
    pacing.read(new Counts(aim / 4, aim / 4), true, false);
    assertThat(pacing.commitsPerPart()).isEqualTo(4);
  }

  @Test
  void rowsThatTheSourceSumsAwayCountForLittle() {
    pacing.read(new Counts(5L * aim, 1), true, false);
    assertThat(pacing.commitsPerPart()).isEqualTo(250);
  }

  @Test
  void summingRestsWhileItSavesLittleAndIsThenTriedAgain() {
    pacing.read(new Counts(1000, 1000), true, false);
    pacing.read(new Counts(aim, aim / 2), true, false);
    assertThat(pacing.summed()).isTrue();

    for (int read = 0; read < 32; read++) {
      pacing.read(new Counts(aim, aim), true, false);
      assertThat(pacing.summed()).isFalse();
    }
    pacing.read(new Counts(aim, aim), true, false);
    assertThat(pacing.summed()).isTrue();
  }

  @Test
  void patienceGrowsWithEachTimeoutUpToThatOfAScanAndFallsBackAfterARead() {
    List<Long> seconds = new ArrayList<>();
    for (int attempt = 0; attempt < 6; attempt++) {
      seconds.add(pacing.timeout().toSeconds());
      pacing.timedOut();
    }
    assertThat(seconds).containsExactly(30L, 120L, 480L, 1920L, 3600L, 3600L);

    pacing.read(Counts.NONE, false, false);
    assertThat(pacing.timeout()).isEqualTo(Tuning.DEFAULTS.queryTimeout());
  }
}
