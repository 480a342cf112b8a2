package io.tidemark.jdbc;

import dev.failsafe.ExecutionContext;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import io.tidemark.config.Endpoint;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats work that met a {@link TransientFault}, with back-off, and remembers which databases the
 * job has reached.
 */
public final class Retries {
  /** For commands, whose user would rather hear at once. */
  public static final Retries NONE =
      new Retries(Failsafe.none(), Duration.ZERO, 1, endpoint -> false, endpoint -> {});

  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

  /** One slow attempt can outlast the time limit, and should not be the only one. */
  private static final int LEAST_ATTEMPTS = 5;

  /** Each try can fill a log that others share, and so make their writes fail too. */
  private static final int TRIES_WITHOUT_ROOM = 3;

  /** Tells Failsafe to use its back-off. */
  private static final Duration USUAL_PAUSE = Duration.ofMillis(-1);

  private final FailsafeExecutor<Object> executor;
  private final Duration limit;
  private final int triesWithoutRoom;
  private final Predicate<Endpoint> hasReached;
  private final Consumer<Endpoint> onReached;

  private Retries(
      FailsafeExecutor<Object> executor,
      Duration limit,
      int triesWithoutRoom,
      Predicate<Endpoint> hasReached,
      Consumer<Endpoint> onReached) {
    this.executor = executor;
    this.limit = limit;
    this.triesWithoutRoom = triesWithoutRoom;
    this.hasReached = hasReached;
    this.onReached = onReached;
  }

  /**
   * Tells {@code counter} of each fault that it retries.
   *
   * @param reachedBefore whether another task or an earlier run has reached the databases
   */
  public static Retries forUpTo(
      Duration limit, Consumer<TransientFault> counter, boolean reachedBefore) {
    // Long enough for a log backup or a checkpoint to make room.
    Duration pauseForRoom = limit.dividedBy(TRIES_WITHOUT_ROOM + 1);
    RetryPolicy<Object> policy =
        RetryPolicy.builder()
            .handle(TransientFault.class)
            .withMaxRetries(-1)
            .withBackoff(FIRST_PAUSE, LONGEST_PAUSE)
            .withDelayFn(
                attempts ->
                    attempts.getLastException() instanceof TransientFault fault
                            && fault.isLackOfRoom()
                        ? pauseForRoom
                        : USUAL_PAUSE)
            .withJitter(0.2)
            .onRetryScheduled(
                event -> {
                  TransientFault fault = (TransientFault) event.getLastException();
                  counter.accept(fault);
                  LOG.warn(
                      "Retrying in {} ms. {}", event.getDelay().toMillis(), fault.getMessage());
                })
            .onSuccess(
                event -> {
                  if (event.getAttemptCount() > 1) {
                    LOG.info("The fault has passed, at attempt {}.", event.getAttemptCount());
                  }
                })
            .build();
    Set<Endpoint> reached = ConcurrentHashMap.newKeySet();
    return new Retries(
        Failsafe.with(policy),
        limit,
        TRIES_WITHOUT_ROOM,
        endpoint -> reachedBefore || reached.contains(endpoint),
        reached::add);
  }

  /** For another connection of the job, which does not retry: its caller repeats the whole read. */
  public Retries leftToCaller() {
    return new Retries(Failsafe.none(), limit, Integer.MAX_VALUE, hasReached, onReached);
  }

  boolean hasReached(Endpoint endpoint) {
    return hasReached.test(endpoint);
  }

  void reached(Endpoint endpoint) {
    onReached.accept(endpoint);
  }

  public <T> T call(Supplier<T> work) {
    AtomicInteger withoutRoom = new AtomicInteger();
    return executor.get(
        (ExecutionContext<T> attempts) -> {
          if (attempts.getAttemptCount() >= LEAST_ATTEMPTS
              && attempts.getElapsedTime().compareTo(limit) > 0) {
            throw new RestartNeeded(
                "Still failing after %s attempts. %s"
                    .formatted(
                        attempts.getAttemptCount(), attempts.getLastException().getMessage()));
          }
          try {
            return work.get();
          } catch (TransientFault e) {
            throw e.isLackOfRoom() && withoutRoom.incrementAndGet() >= triesWithoutRoom
                ? logFull(e)
                : e;
          }
        });
  }

  private static TidemarkException logFull(TransientFault fault) {
    return new TidemarkException(
        ErrorCode.LOG_FULL,
        fault.getMessage()
            + "\nThe transaction was rolled back, and nothing is lost. Free or add space, and try"
            + " again. A load or a resync is published in one transaction, which the log must hold"
            + " whole.",
        fault.getCause());
  }
}
