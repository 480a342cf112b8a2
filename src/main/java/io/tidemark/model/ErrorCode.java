package io.tidemark.model;

/** Why Tidemark stopped. The names are stable, and each has an entry in docs/errors.md. */
public enum ErrorCode {
  BAD_PIPELINE(2),
  BAD_FLINK_SETTINGS(2),
  UNREACHABLE(3),
  DATABASE_ERROR(1),
  CHECK_FAILED(1),
  NOT_INITIALIZED(1),
  OLDER_FORMAT(1),
  NEWER_FORMAT(1),
  DEFINITION_CHANGED(1),
  CHANGES_PURGED(1),
  CAPTURE_MISSING(1),
  CAPTURE_RECREATED(1),
  SOURCE_RESTORED(1),
  MARK_MOVED(1),
  COLUMN_DROPPED(1),
  COLUMN_RETYPED(1),
  UNEXPECTED_NULL(1),
  VALUE_OVERFLOW(1),
  NO_ROW_KEY(1),
  BAD_KEY(1),
  BAD_SNAPSHOT(1),
  WRITER_ACTIVE(1),
  WRITER_DISPLACED(1),
  WAREHOUSE_ALTERED(1),
  LOG_FULL(1);

  private final int exitCode;

  ErrorCode(int exitCode) {
    this.exitCode = exitCode;
  }

  public int exitCode() {
    return exitCode;
  }
}
