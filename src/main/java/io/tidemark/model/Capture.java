package io.tidemark.model;

/**
 * The identity of a capture instance. An instance that is disabled and enabled again keeps its
 * name, so only its object id and creation time tell it from the earlier one.
 *
 * @param table the table as the pipeline file names it
 */
public record Capture(
    TableName table, int sourceObjectId, String instance, int objectId, String created) {

  public boolean isSameInstance(Capture other) {
    return objectId == other.objectId && created.equals(other.created);
  }
}
