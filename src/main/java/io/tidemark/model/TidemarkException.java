package io.tidemark.model;

import org.jspecify.annotations.Nullable;

/**
 * A fault that needs a person. The message names the cause and the next step, and holds no secret.
 * In the job it ends the run without a restart.
 */
public final class TidemarkException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;
  private final String detail;

  public TidemarkException(ErrorCode code, String detail) {
    this(code, detail, null);
  }

  public TidemarkException(ErrorCode code, String detail, @Nullable Throwable cause) {
    super("[" + code + "] " + Printable.lines(detail), cause);
    this.code = code;
    this.detail = Printable.lines(detail);
  }

  /**
   * Returns a TidemarkException as it is, and turns a {@link TransientFault} into UNREACHABLE. For
   * commands, which do not retry.
   */
  public static TidemarkException orUnreachable(RuntimeException fault) {
    return fault instanceof TidemarkException error
        ? error
        : new TidemarkException(ErrorCode.UNREACHABLE, String.valueOf(fault.getMessage()), fault);
  }

  public ErrorCode code() {
    return code;
  }

  /** The message without its code. */
  public String detail() {
    return detail;
  }

  /** Advice to add to a message, for a login that may publish but not create or alter tables. */
  public static final String BY_ADMINISTRATOR =
      "If this login may not alter the warehouse, an administrator runs that command, or the SQL"
          + " that it prints with --print.";

  public static TidemarkException notInitialized(String what) {
    return new TidemarkException(
        ErrorCode.NOT_INITIALIZED,
        "The warehouse is not set up for " + what + ". Run `tidemark init`. " + BY_ADMINISTRATOR);
  }
}
