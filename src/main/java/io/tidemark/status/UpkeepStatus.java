package io.tidemark.status;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Changelog;
import io.tidemark.protocol.VerifySchedule;
import io.tidemark.protocol.VerifyTry;
import io.tidemark.warehouse.control.UpkeepNotes;
import io.tidemark.warehouse.control.UpkeepRow;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where upkeep stands, for {@code status}, the metrics and the job itself.
 *
 * @param now by the warehouse's clock, as are the other times
 * @param next null unless a comparison is scheduled and the facts are loaded
 * @param needsPerson whether verifying fails in a way that trying again soon does not cure
 */
public record UpkeepStatus(
    Verify verify,
    Instant now,
    @Nullable Instant verifiedAt,
    @Nullable Long driftKeys,
    @Nullable String driftedFacts,
    @Nullable Instant next,
    boolean overdue,
    boolean needsPerson,
    @Nullable String verifyError,
    @Nullable String compactError) {

  private static final String STEP = Changelog.step("The job verifies daily");

  public static final String ON_SECONDARY =
      "The job reads a readable secondary, where it cannot verify. Run `tidemark verify` on that"
          + " schedule, with a copy of the file that has the primary's URL.";

  /** Whether the job verifies. */
  public enum Verify {
    SCHEDULED,
    RUNNING,
    OFF,
    NO_FACTS,
    ON_SECONDARY
  }

  /**
   * The pipeline's writer.
   *
   * @param run 0 if it is not alive
   * @param loaded whether there is a mark
   */
  public record Job(long run, Instant started, boolean loaded) {}

  /** Empty if the file turns verifying off, or has only an archive. */
  public static Optional<VerifySchedule> scheduleOf(FeedConfig config) {
    Duration every = config.upkeep().verifyEvery();
    if (every == null || config.facts().isEmpty()) {
      return Optional.empty();
    }

    return Optional.of(
        new VerifySchedule(
            every,
            config.upkeep().verifyAt(),
            config.position().index(),
            config.position().count()));
  }

  /** Whether the job verifies or compacts, and so uses {@code tidemark.Upkeep}. */
  public static boolean hasWork(FeedConfig config) {
    return scheduleOf(config).isPresent() || config.upkeep().compactAfter() != null;
  }

  static UpkeepRow.Outcome rowOf(Sql sql, FeedConfig config) throws SQLException {
    return hasWork(config) ? new UpkeepRow(sql, config.name()).read() : UpkeepRow.Outcome.NONE;
  }

  static UpkeepStatus read(Sql sql, FeedConfig config, UpkeepRow.Outcome row, Job job, Instant now)
      throws SQLException {
    UpkeepNotes notes = row.notes();
    String compactError = config.upkeep().compactAfter() == null ? null : notes.compactError();
    VerifySchedule schedule = scheduleOf(config).orElse(null);
    if (schedule == null) {
      return bare(config.facts().isEmpty() ? Verify.NO_FACTS : Verify.OFF, now, compactError);
    } else if (!job.loaded()) {
      return bare(Verify.SCHEDULED, now, compactError);
    }
    VerifyTry tried = notes.lastTry();
    boolean drifted = row.driftedFacts() != null;
    VerifySchedule.History history =
        new VerifySchedule.History(
            row.verifiedAt(),
            drifted,
            tried,
            drifted || tried != null
                ? new UpkeepRow(sql, config.name()).resyncedAt().orElse(null)
                : null,
            Objects.requireNonNullElse(notes.waitingSince(), job.started()));
    boolean running = tried != null && tried.isUnderWay(job.run());
    Verify verify =
        notes.onSecondary() ? Verify.ON_SECONDARY : running ? Verify.RUNNING : Verify.SCHEDULED;
    return new UpkeepStatus(
        verify,
        now,
        row.verifiedAt(),
        row.driftKeys(),
        row.driftedFacts(),
        verify == Verify.SCHEDULED ? schedule.next(history) : null,
        schedule.isOverdue(history, now),
        tried != null && tried.needsPerson(job.run()),
        tried == null ? null : whyNoResult(tried, running),
        compactError);
  }

  private static UpkeepStatus bare(Verify verify, Instant now, @Nullable String compactError) {
    return new UpkeepStatus(verify, now, null, null, null, null, false, false, null, compactError);
  }

  private static @Nullable String whyNoResult(VerifyTry tried, boolean running) {
    if (tried.error() != null || (running && tried.count() == 1)) {
      return tried.error();
    }
    return "The job could not verify. It stopped or restarted during the comparison.";
  }

  public boolean isDue() {
    return next != null && !next.isAfter(now);
  }

  public @Nullable Duration sinceVerify() {
    return verifiedAt == null ? null : Lags.between(verifiedAt, now);
  }

  /** Why the job cannot verify or compact, if it cannot. */
  public @Nullable String error() {
    String both =
        Stream.of(verifyError, compactError).filter(Objects::nonNull).collect(joining("\n"));
    return both.isEmpty() ? null : both;
  }

  /** Why the facts cannot be trusted to equal the source, however short the lag is. */
  public Optional<String> alarm() {
    if (driftedFacts != null) {
      return Optional.of(
          "%s keys have drifted from the source, in %s. `tidemark verify` lists them, and `tidemark resync` corrects them. %s"
              .formatted(driftKeys, driftedFacts, STEP));
    } else if (needsPerson) {
      return Optional.of(verifyError + "\nRemove the cause, and run `tidemark verify`. " + STEP);
    } else if (overdue) {
      return Optional.of(
          "a verify has been due for over a day. %s %s"
              .formatted(
                  verify == Verify.ON_SECONDARY ? ON_SECONDARY : "Run `tidemark verify`.", STEP));
    }
    return Optional.empty();
  }
}
