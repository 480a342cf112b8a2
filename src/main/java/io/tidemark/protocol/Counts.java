package io.tidemark.protocol;

/** How many rows the source looked at, and how many it sent. */
public record Counts(long examined, long sent) {
  public static final Counts NONE = new Counts(0, 0);

  public Counts plus(Counts other) {
    return new Counts(examined + other.examined, sent + other.sent);
  }
}
