package io.tidemark.protocol;

import org.jspecify.annotations.Nullable;

/**
 * A request for a resync. The transaction that publishes the resync marks it done.
 *
 * @param fact the one to rebuild, or null for all
 */
public record PendingResync(long id, @Nullable String dbSnapshot, @Nullable Integer fact) {
  public boolean isWhole() {
    return fact == null;
  }

  public boolean covers(int other) {
    return fact == null || fact == other;
  }
}
