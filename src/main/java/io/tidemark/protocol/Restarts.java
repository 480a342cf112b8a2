package io.tidemark.protocol;

import io.tidemark.config.Tuning;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides what follows when a run of one source fails.
 *
 * <p>In a file with {@code source}, the failure is the job's, which Flink restarts or ends. With
 * {@code sources} the others must go on. So after a fault this source alone starts a new run, and
 * after an error that needs a person it waits for a resync.
 */
public final class Restarts {
  private static final Logger LOG = LoggerFactory.getLogger(Restarts.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final int WRITER_TIMEOUTS_BETWEEN_CHECKS = 3;

  /** A run that has failed, and the warehouse after it. */
  public interface Failed {
    boolean wasWriter();

    /** Whether it got as far as moving the mark, or finding nothing to publish. */
    boolean wasPublishing();

    /** Tells people that the source restarts or, after a {@link TidemarkException}, stops. */
    void report(RuntimeException failure);

    /** Gives the lease up, so that another job can take this source without displacing this one. */
    void standAside();

    /** The job that was last the writer, for each of the pipeline's sources that has had one. */
    List<Writer> writersOfAllSources();

    /** When a resync that is still pending was last asked for. */
    Optional<Instant> resyncAsked();
  }

  /** Sleep for {@code pause}, and repeat that until {@code isOver}. Then start the next run. */
  public record Wait(Duration pause, BooleanSupplier isOver) {}

  private final Submission submission;
  private final Tuning tuning;
  private final Clock clock;
  private final boolean isolated;
  private final boolean hasRunBefore;
  private boolean wasWriter;
  private boolean mayHaveBeenPickedUp;
  private Duration pause = FIRST_PAUSE;
  private String reported = "";
  private Optional<Instant> resyncTried = Optional.empty();
  private volatile boolean needsPerson;

  /**
   * For one life of the source's task.
   *
   * @param isolated whether the file has {@code sources}
   * @param hasRunBefore whether the job had earlier tasks, which may have left the source stopped
   */
  public Restarts(
      Submission submission, Tuning tuning, Clock clock, boolean isolated, boolean hasRunBefore) {
    this.submission = submission;
    this.tuning = tuning;
    this.clock = clock;
    this.isolated = isolated;
    this.hasRunBefore = hasRunBefore;
    this.mayHaveBeenPickedUp = hasRunBefore;
  }

  /**
   * The submission for the next run, without {@code --take-over} once the job has been the writer.
   * Otherwise it would displace a job that someone has started for a stopped source.
   */
  public Submission ofNextRun() {
    return wasWriter ? new Submission(submission.id(), false) : submission;
  }

  /** Once the job has reached its databases, a refused login is an outage and not a mistake. */
  public boolean hasReachedDatabases() {
    return hasRunBefore || wasWriter;
  }

  /** Whether the last failure was an error that needs a person. Any thread may ask. */
  public boolean needsPerson() {
    return needsPerson;
  }

  /** Returns the wait before the next run, or throws the failure if it is the whole job's. */
  public Wait after(RuntimeException failure, Failed run) {
    if (!isolated || endsAllSources(failure, run)) {
      throw failure;
    }
    Wait wait =
        failure instanceof TidemarkException error ? stop(error, run) : backOff(failure, run);
    run.standAside();
    needsPerson = failure instanceof TidemarkException;
    wasWriter |= run.wasWriter();
    mayHaveBeenPickedUp |= wasWriter || needsPerson;
    return wait;
  }

  /**
   * Whether the failure ends the whole job. A rival that has picked up only this source is no
   * reason to end the others. But if this job writes none of the sources it ends, since it would
   * run and do nothing.
   */
  private boolean endsAllSources(RuntimeException failure, Failed run) {
    if (failure instanceof TidemarkException error) {
      return error.code() == ErrorCode.WRITER_DISPLACED
          || (error.code() == ErrorCode.WRITER_ACTIVE
              && !(mayHaveBeenPickedUp && isWriterOfAnother(run)));
    }
    return jvmErrorBehind(failure).isPresent();
  }

  /**
   * True if the warehouse cannot be asked. That is safe, since the source's next run asks again.
   */
  private boolean isWriterOfAnother(Failed run) {
    try {
      return run.writersOfAllSources().stream().anyMatch(each -> each.id().equals(submission.id()));
    } catch (TransientFault | TidemarkException e) {
      LOG.debug("The warehouse could not be asked for its writers", e);
      return true;
    }
  }

  private Wait backOff(RuntimeException fault, Failed run) {
    run.report(fault);
    pause =
        run.wasPublishing()
            ? FIRST_PAUSE
            : Collections.min(List.of(LONGEST_PAUSE, pause.multipliedBy(2)));
    return new Wait(pause, () -> true);
  }

  /**
   * Waits until someone asks for a resync. If it was the checks before the start that failed, they
   * are also repeated now and then, since they only read. The same error is then not reported
   * again.
   */
  private Wait stop(TidemarkException error, Failed run) {
    if (run.wasWriter() || !reported.equals(error.getMessage())) {
      run.report(error);
    }
    reported = String.valueOf(error.getMessage());
    Interval check =
        new Interval(clock, tuning.writerTimeout().multipliedBy(WRITER_TIMEOUTS_BETWEEN_CHECKS));
    check.restart();
    return new Wait(
        Lease.beatInterval(tuning), () -> (!run.wasWriter() && check.isDue()) || hasNewResync(run));
  }

  /** A resync that has failed stays pending, and is tried again only when it is asked for again. */
  private boolean hasNewResync(Failed run) {
    try {
      Optional<Instant> asked = run.resyncAsked();
      if (asked.isPresent() && !asked.equals(resyncTried)) {
        resyncTried = asked;
        reported = "";
        return true;
      }
    } catch (TransientFault | TidemarkException e) {
      LOG.debug("The warehouse could not be asked for a resync", e);
    }
    return false;
  }

  /** The {@link Error} among the fault's causes, such as a missing class, if there is one. */
  public static Optional<Error> jvmErrorBehind(RuntimeException fault) {
    return Stream.iterate((Throwable) fault, Objects::nonNull, Throwable::getCause)
        .filter(Error.class::isInstance)
        .map(Error.class::cast)
        .findFirst();
  }
}
