package io.tidemark.protocol;

import io.tidemark.config.Tuning;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run's claim to be the pipeline's writer. It keeps two jobs from wasting each other's work.
 * What keeps the facts right is that {@link Publisher} accepts only the writer's run.
 */
public final class Lease {
  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
  private static final Duration LONGEST_BEAT = Duration.ofSeconds(2);

  /** A rival that is being stopped can beat once or twice more, which is no reason to give up. */
  private static final int BEATS_BEFORE_GIVING_UP = 3;

  private final String feed;
  private final Duration writerTimeout;
  private final Submission submission;
  private final long run;
  private final Set<Instant> rivalBeats = new HashSet<>();
  private volatile boolean held;

  public Lease(String feed, Tuning tuning, Submission submission, RandomGenerator random) {
    this.feed = feed;
    this.writerTimeout = tuning.writerTimeout();
    this.submission = submission;
    this.run = random.nextLong(1, Long.MAX_VALUE);
  }

  public long run() {
    return run;
  }

  /** Whether this run has been the writer. */
  public boolean wasHeld() {
    return held;
  }

  public static Duration beatInterval(Tuning tuning) {
    return Collections.min(List.of(LONGEST_BEAT, tuning.writerTimeout().dividedBy(5)));
  }

  /** Makes this run the writer if it may be. If not, call it again within a beat. */
  public Optional<Start> tryAcquire(Warehouse warehouse, String description, Set<Integer> facts) {
    // Looking first, without the lock, keeps a waiting job out of the writer's way.
    if (!isFree(warehouse.writers(submission.id()))) {
      return Optional.empty();
    }
    // A fact with a pending resync may have changes that cannot be followed, so it is not followed
    // until that resync is done.
    Set<Integer> followed = new TreeSet<>(facts);
    warehouse.pendingResyncs().stream()
        .flatMap(request -> Stream.ofNullable(request.fact()))
        .forEach(followed::remove);
    Optional<Start> start = warehouse.transaction(locked -> take(locked, description, followed));
    if (start.isPresent()) {
      // Sweep before this run stages anything, so that the rows of repeatedly failing loads do not
      // pile up.
      Sweep.run(warehouse, () -> beat(warehouse));
    }
    return start;
  }

  private Optional<Start> take(Warehouse.Locked locked, String description, Set<Integer> facts) {
    if (!isFree(locked.writers(submission.id()))) {
      return Optional.empty();
    }
    held = true;
    Start start = locked.handTo(run, submission, description, facts);
    // A resync of all facts repairs the totals, even if something else has written to the
    // high-water mark table.
    if (start.resyncs().stream().noneMatch(PendingResync::isWhole)) {
      locked.requireMarksUnmoved();
    }
    return Optional.of(start);
  }

  private boolean isFree(List<Writer> writers) {
    failIfDisplaced(writers);
    Writer rival =
        writers.stream()
            .filter(writer -> !isOwn(writer) && writer.isAlive(writerTimeout))
            .findFirst()
            .orElse(null);
    // A restart cannot take over a second time: if this job was the writer and now has a rival, it
    // was displaced and has failed above.
    if (rival == null || submission.takeOver()) {
      return true;
    }
    if (rivalBeats.isEmpty()) {
      LOG.info("Waiting for the heartbeat of {} to go stale.", rival.description());
    }
    rivalBeats.add(rival.heartbeat());
    if (rivalBeats.size() > BEATS_BEFORE_GIVING_UP) {
      throw new TidemarkException(
          ErrorCode.WRITER_ACTIVE,
          "Another job writes to the pipeline %s: %s, since %s. Stop it, or start this one with --take-over."
              .formatted(feed, rival.description(), rival.since()));
    }
    return false;
  }

  /** Fails if this run is no longer the writer. */
  public void beat(Warehouse warehouse) {
    if (!warehouse.beat(run)) {
      failIfDisplaced(warehouse.writers(submission.id()));
      throw new RestartNeeded("The warehouse no longer knows this run. It may have been restored.");
    }
  }

  private void failIfDisplaced(List<Writer> writers) {
    if (writers.stream().anyMatch(each -> isOwn(each) && each.state() == Writer.State.DISPLACED)) {
      Optional<Writer> successor = writers.stream().filter(each -> !isOwn(each)).findFirst();
      throw new TidemarkException(
          ErrorCode.WRITER_DISPLACED,
          "Another job has taken the pipeline %s over: %s. This one ends. Nothing is lost or doubled."
              .formatted(feed, successor.map(Writer::description).orElse("it has since stopped")));
    }
  }

  private boolean isOwn(Writer writer) {
    return writer.id().equals(submission.id());
  }

  /** Gives the lease up, so that the next job need not wait for the heartbeat to go stale. */
  public void release(Warehouse warehouse) {
    if (held) {
      warehouse.release(run);
    }
  }
}
