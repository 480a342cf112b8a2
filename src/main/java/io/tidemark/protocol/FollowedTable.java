package io.tidemark.protocol;

import io.tidemark.model.Capture;
import io.tidemark.model.TableName;
import java.util.List;
import java.util.Optional;

/**
 * A source table that a pipeline reads.
 *
 * @param name as the pipeline file has it
 * @param instances those that have the columns needed, best first
 */
public record FollowedTable(int objectId, TableName name, List<Capture> instances) {
  /**
   * Finds this table's capture among those in use: by the table's name, or by its object id if it
   * has been renamed.
   */
  public Optional<Capture> among(List<Capture> used) {
    return used.stream()
        .filter(capture -> capture.table().matches(name))
        .findFirst()
        .or(() -> used.stream().filter(own -> own.sourceObjectId() == objectId).findFirst());
  }
}
