package io.tidemark.jdbc;

import org.jspecify.annotations.Nullable;

/** A database fault that may pass by itself, such as a deadlock, a failover or a lost socket. */
public class PassingFault extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean timeout;
  private final boolean lackOfRoom;

  public PassingFault(String message) {
    this(message, null, false);
  }

  PassingFault(String message, @Nullable Throwable cause, boolean timeout) {
    this(message, cause, timeout, false);
  }

  private PassingFault(
      String message, @Nullable Throwable cause, boolean timeout, boolean lackOfRoom) {
    super(message, cause);
    this.timeout = timeout;
    this.lackOfRoom = lackOfRoom;
  }

  /** It gets only a few tries, because the work itself may be what fills the room. */
  static PassingFault forLackOfRoom(String message, Throwable cause) {
    return new PassingFault(message, cause, false, true);
  }

  boolean isLackOfRoom() {
    return lackOfRoom;
  }

  /** Whether the server was silent for too long, which more patience could cure. */
  public boolean isTimeout() {
    return timeout;
  }
}
