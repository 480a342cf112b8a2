package io.tidemark.sql;

/** SQL that cannot be kept exact. The message has the reason, and what to write instead. */
public class Refused extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final int at;

  /** {@code at} is an offset in the SQL. */
  public Refused(int at, String message) {
    super(message);
    this.at = at;
  }

  public int at() {
    return at;
  }
}
