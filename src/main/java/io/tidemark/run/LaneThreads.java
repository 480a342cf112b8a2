package io.tidemark.run;

import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.protocol.Lane;
import io.tidemark.protocol.Output;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Does the waiting around a {@link Lane}: its workers wait for work, and its run waits for room.
 * The run waits outside the task's lock, so a full lane holds up no checkpoint and no other source.
 */
final class LaneThreads implements Output, AutoCloseable {
  private final Lane lane;
  private final Output intoLane;
  private boolean closed;

  LaneThreads(Lane lane, Output intoLane) {
    this.lane = lane;
    this.intoLane = intoLane;
  }

  /** Ends only by throwing. */
  void work(Lane.Worker worker, Consumer<Lane.Work> done) {
    while (true) {
      await(worker::hasWork);
      done.accept(worker.step());
    }
  }

  @Override
  public void emit(Batch batch) {
    await(() -> !lane.isFull());
    intoLane.emit(batch);
  }

  @Override
  public void close(Increment increment) {
    await(() -> !lane.isFull());
    intoLane.close(increment);
  }

  @Override
  public boolean isBackedUp() {
    return lane.isBackedUp();
  }

  private void await(BooleanSupplier condition) {
    synchronized (lane) {
      try {
        while (!closed) {
          if (condition.getAsBoolean()) {
            return;
          }
          lane.wait();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      throw new CancellationException("The run has ended");
    }
  }

  @Override
  public void close() {
    synchronized (lane) {
      closed = true;
      lane.notifyAll();
    }
  }
}
