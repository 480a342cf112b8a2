package io.tidemark.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.config.Tuning;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The pauses and reports after a failure, which the simulator's oracles do not judge. */
class RestartsTest implements Restarts.Failed, Clock {
  private final TidemarkException refused = new TidemarkException(ErrorCode.CHECK_FAILED, "No.");

  private final Restarts restarts =
      new Restarts(new Submission("job", false), Tuning.DEFAULTS, this, true, false);
  private final List<RuntimeException> reports = new ArrayList<>();
  private Duration now = Duration.ZERO;
  private boolean wasPublishing;
  private Optional<Instant> resyncAsked = Optional.empty();

  @Test
  void thePauseDoublesUpToALimitAndIsShortAgainAfterARunThatPublished() {
    assertThat(Stream.generate(this::millisAfterFault).limit(7))
        .containsExactly(1000L, 2000L, 4000L, 8000L, 16_000L, 30_000L, 30_000L);
    wasPublishing = true;
    assertThat(millisAfterFault()).isEqualTo(500);
  }

  @Test
  void failedChecksAreRepeatedAndTheirErrorIsReportedAgainOnlyAfterAResync() {
    Restarts.Wait wait = restarts.after(refused, this);
    pause(Tuning.DEFAULTS.writerTimeout().multipliedBy(2));
    assertThat(wait.isOver().getAsBoolean()).isFalse();
    pause(Tuning.DEFAULTS.writerTimeout());
    assertThat(wait.isOver().getAsBoolean()).isTrue();

    wait = restarts.after(refused, this);
    assertThat(reports).hasSize(1);

    resyncAsked = Optional.of(Instant.EPOCH);
    assertThat(wait.isOver().getAsBoolean()).isTrue();
    assertThat(restarts.after(refused, this).isOver().getAsBoolean()).isFalse();
    assertThat(reports).hasSize(2);
  }

  private long millisAfterFault() {
    return restarts.after(new RestartNeeded("A test's fault."), this).pause().toMillis();
  }

  @Override
  public boolean wasWriter() {
    return wasPublishing;
  }

  @Override
  public boolean wasPublishing() {
    return wasPublishing;
  }

  @Override
  public void report(RuntimeException failure) {
    reports.add(failure);
  }

  @Override
  public void standAside() {}

  @Override
  public List<Writer> writersOfAllSources() {
    return List.of();
  }

  @Override
  public Optional<Instant> resyncAsked() {
    return resyncAsked;
  }

  @Override
  public Duration elapsed() {
    return now;
  }

  @Override
  public void pause(Duration span) {
    now = now.plus(span);
  }
}
