package io.tidemark.model;

import org.jspecify.annotations.Nullable;

/** A database fault that may pass by itself, such as a deadlock, a failover or a lost socket. */
public class TransientFault extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean timeout;
  private final boolean lackOfRoom;

  public TransientFault(String message) {
    this(message, null, false);
  }

  public TransientFault(String message, @Nullable Throwable cause, boolean timeout) {
    this(message, cause, timeout, false);
  }

  private TransientFault(
      String message, @Nullable Throwable cause, boolean timeout, boolean lackOfRoom) {
    super(message, cause);
    this.timeout = timeout;
    this.lackOfRoom = lackOfRoom;
  }

  /**
   * A full log or disk. It is retried only a few times, because the work itself may be what fills
   * the space.
   */
  public static TransientFault forLackOfRoom(String message, Throwable cause) {
    return new TransientFault(message, cause, false, true);
  }

  public boolean isLackOfRoom() {
    return lackOfRoom;
  }

  /** Whether the server was silent for too long, so that a longer timeout could help. */
  public boolean isTimeout() {
    return timeout;
  }
}
