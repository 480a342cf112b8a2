package io.tidemark.protocol;

import org.jspecify.annotations.Nullable;

/** A request for a resync. The transaction that publishes the resync marks it done. */
public record PendingResync(long id, @Nullable String dbSnapshot) {}
