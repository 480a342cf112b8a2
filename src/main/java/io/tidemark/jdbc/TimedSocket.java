package io.tidemark.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A socket whose read timeout also bounds a write. Java has no write timeout, so a server that
 * stops reading would hold the sending thread for good.
 */
final class TimedSocket extends Socket {
  private static final Logger LOG = LoggerFactory.getLogger(TimedSocket.class);

  /**
   * How often the deadline is checked. It is also the shortest limit on a write, because drivers
   * poll with a read timeout of one millisecond.
   */
  private static final int CHECK_MILLIS = 1000;

  /**
   * A long write is split into pieces that each get the whole timeout, since the limit is on
   * silence and not on total time.
   */
  private static final int PIECE_BYTES = 64 * 1024;

  private static final ScheduledThreadPoolExecutor TIMER = timer();

  private volatile @Nullable Future<?> checks;

  /** By {@link System#nanoTime}, while a write is under way. */
  private volatile @Nullable Long deadline;

  private volatile boolean timedOut;

  private TimedSocket() {}

  static TimedSocket create() {
    TimedSocket socket = new TimedSocket();
    socket.checks =
        TIMER.scheduleWithFixedDelay(socket::check, CHECK_MILLIS, CHECK_MILLIS, MILLISECONDS);
    return socket;
  }

  /** Its thread ends when no socket is open, so that a session cluster can unload the job. */
  private static ScheduledThreadPoolExecutor timer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(
            1,
            task -> {
              Thread thread = new Thread(task, "tidemark-write-timer");
              thread.setDaemon(true);
              return thread;
            });
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(CHECK_MILLIS, MILLISECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }

  private void check() {
    Long due = deadline;
    if (due != null && System.nanoTime() - due > 0) {
      timedOut = true;
      try {
        close();
      } catch (IOException e) {
        LOG.debug("A socket did not close cleanly", e);
      }
    }
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    return new FilterOutputStream(super.getOutputStream()) {
      @Override
      public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int sent = 0; sent < length; sent += PIECE_BYTES) {
          writePiece(out, bytes, offset + sent, Math.min(PIECE_BYTES, length - sent));
        }
      }
    };
  }

  private void writePiece(OutputStream out, byte[] bytes, int offset, int length)
      throws IOException {
    try {
      int limit = getSoTimeout();
      if (limit > 0) {
        deadline = System.nanoTime() + MILLISECONDS.toNanos(Math.max(limit, CHECK_MILLIS));
      }
      out.write(bytes, offset, length);
    } catch (IOException e) {
      throw timedOut ? new SocketTimeoutException("Write timed out") : e;
    } finally {
      deadline = null;
    }
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // The inherited method locks by itself.
  public void close() throws IOException {
    Future<?> scheduled = checks;
    if (scheduled != null) {
      scheduled.cancel(false);
    }
    super.close();
  }
}
