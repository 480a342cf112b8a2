package io.tidemark.protocol;

import java.util.function.Supplier;

/** Work beside the read loop. */
public interface Tasks {
  interface Task<T> {
    boolean isDone();

    /** Waits for the result, or throws the work's own exception. */
    T join();
  }

  <T> Task<T> start(Supplier<T> work);

  /** Repeats the work after each {@link io.tidemark.model.TransientFault}, for a limited time. */
  <T> T retrying(Supplier<T> work);
}
