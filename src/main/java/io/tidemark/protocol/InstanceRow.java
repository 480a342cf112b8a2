package io.tidemark.protocol;

import io.tidemark.model.Capture;
import io.tidemark.model.Lsn;
import org.jspecify.annotations.Nullable;

/** A row of {@code cdc.change_tables}. Its low mark is null until capture has first run. */
public record InstanceRow(
    int objectId, int sourceObjectId, String name, String created, @Nullable Lsn lowMark) {
  public boolean is(Capture capture) {
    return objectId == capture.objectId() && created.equals(capture.created());
  }
}
