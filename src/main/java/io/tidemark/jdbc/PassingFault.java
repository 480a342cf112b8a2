package io.tidemark.jdbc;

import org.jspecify.annotations.Nullable;

/** A database fault that may pass by itself, such as a deadlock, a failover or a lost socket. */
public class PassingFault extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean timeout;

  public PassingFault(String message) {
    this(message, null, false);
  }

  PassingFault(String message, @Nullable Throwable cause, boolean timeout) {
    super(message, cause);
    this.timeout = timeout;
  }

  /** Whether the server was silent for too long, which more patience could cure. */
  public boolean isTimeout() {
    return timeout;
  }
}
