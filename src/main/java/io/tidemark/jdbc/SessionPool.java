package io.tidemark.jdbc;

import io.tidemark.model.TransientFault;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A bounded number of sessions with one server, which several {@link Database}s borrow for one call
 * at a time. A quarter is kept for urgent calls, so that long work cannot hold up a heartbeat.
 */
public final class SessionPool implements AutoCloseable {
  /** A session that has been idle for longer is discarded, since a firewall may have dropped it. */
  private static final Duration LONGEST_IDLE = Duration.ofMinutes(1);

  private final Semaphore sessions;
  private final Semaphore forLongWork;

  /**
   * The most recently used session is first, so that surplus sessions stay idle and are discarded.
   */
  private final Deque<Idle> idle = new ArrayDeque<>();

  private boolean closed;

  /** An open connection, with the sockets under it. */
  record Session(Connection connection, Wire wire) {}

  private record Idle(Session session, long since) {}

  /** {@code size} must be at least 2, since one session is kept for urgent calls. */
  public SessionPool(int size) {
    this.sessions = new Semaphore(size, true);
    this.forLongWork = new Semaphore(size - Math.max(1, size / 4), true);
  }

  /**
   * Waits for room. The caller must {@link #leave} afterwards.
   *
   * @param patience how long an urgent call may wait; null for other work, which waits as long as
   *     it takes
   * @return null if the caller must open a session
   */
  @Nullable Session enter(@Nullable Duration patience) {
    boolean counted = false;
    try {
      if (patience == null) {
        forLongWork.acquire();
        counted = true;
        sessions.acquire();
      } else if (!sessions.tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS)) {
        throw new TransientFault("All of the job's connections to the warehouse are in use");
      }
    } catch (InterruptedException e) {
      if (counted) {
        forLongWork.release();
      }
      Thread.currentThread().interrupt();
      throw new CancellationException("Stopped while waiting for a connection");
    }
    discardIdle(LONGEST_IDLE);
    synchronized (this) {
      return idle.isEmpty() ? null : idle.removeFirst().session();
    }
  }

  /**
   * Frees the caller's place, and takes its session back. {@code session} is null if it has been
   * ended.
   */
  void leave(boolean urgent, @Nullable Session session) {
    boolean late;
    synchronized (this) {
      late = closed;
      if (session != null) {
        idle.addFirst(new Idle(session, System.nanoTime()));
      }
    }
    if (late) {
      discardIdle(Duration.ZERO);
    }
    sessions.release();
    if (!urgent) {
      forLongWork.release();
    }
  }

  /** Ends the sessions that have not been used for so long. */
  void discardIdle(Duration unused) {
    List<Session> old = new ArrayList<>();
    synchronized (this) {
      while (!idle.isEmpty() && System.nanoTime() - idle.getLast().since() >= unused.toNanos()) {
        old.add(idle.removeLast().session());
      }
    }
    old.forEach(session -> Database.end(session.connection(), session.wire()));
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    discardIdle(Duration.ZERO);
  }
}
