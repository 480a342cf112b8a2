package io.tidemark.model;

/**
 * The outcome of one check.
 *
 * @param code what the job ends with, if this is a problem
 * @param message what was found; unless that is fine, also the fix
 */
public record Finding(Level level, ErrorCode code, String message) {
  public enum Level {
    OK,
    /** The login lacks a right, or a problem elsewhere is in the way. */
    NOT_CHECKED,
    /** The job can run, and someone should decide whether that is wise. */
    WARNING,
    PROBLEM
  }
}
