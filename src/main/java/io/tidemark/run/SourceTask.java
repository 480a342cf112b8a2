package io.tidemark.run;

import io.tidemark.jdbc.SessionPool;
import io.tidemark.protocol.Slicer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The sources that one of the job's tasks reads. Each starts and ends on its own thread, so that if
 * the warehouse is silent they all wait for it at the same time.
 */
public final class SourceTask implements AutoCloseable {
  private static final int SECONDS_TO_END = 15;

  /**
   * What Flink gives the task.
   *
   * @param lock keeps checkpoints out while it is held
   * @param stream the way to the window and the sink
   * @param description where the task runs, for people
   */
  public record Host(Object lock, Slicer.Downstream stream, String description) {}

  private final List<SourceKeeper> keepers;
  private final @Nullable SessionPool pool;
  private final List<SourceKeeper.Listener> listeners;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

  /** It closes the keepers' pool, if they have one. */
  public SourceTask(
      List<SourceKeeper> keepers,
      @Nullable SessionPool pool,
      Function<SourceKeeper, SourceKeeper.Listener> listenerOf) {
    this.keepers = keepers;
    this.pool = pool;
    this.listeners = keepers.stream().map(listenerOf).toList();
  }

  public List<SourceKeeper> keepers() {
    return keepers;
  }

  /** Returns after {@link #stop}, and throws with the first failure that is the whole job's. */
  public void run(Host host) throws InterruptedException, ExecutionException {
    try {
      for (int i = 0; i < keepers.size(); i++) {
        start(keepers.get(i), listeners.get(i), host);
      }
      ended.get();
    } finally {
      stop();
    }
  }

  private void start(SourceKeeper keeper, SourceKeeper.Listener listener, Host host) {
    Runnable life =
        () -> {
          try {
            keeper.keep(host, listener);
          } catch (InterruptedException | RuntimeException | Error e) {
            ended.completeExceptionally(e);
          }
          // The sink still publishes after a stop, at the savepoint, and needs the lease for it.
          closed.join();
          keeper.release();
        };
    Thread thread = new SourceThreads(keeper.config()).newThread(life);
    threads.add(thread);
    thread.start();
  }

  /** Does not block. */
  public void stop() {
    ended.complete(true);
    keepers.forEach(SourceKeeper::stop);
  }

  /** Lets another job become the writer at once. Call it when nothing more will be published. */
  @Override
  public void close() {
    stop();
    closed.complete(true);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS_TO_END);
    try {
      for (Thread thread : threads) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (pool != null) {
      pool.close();
    }
  }
}
