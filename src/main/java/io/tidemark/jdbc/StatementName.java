package io.tidemark.jdbc;

import java.util.Locale;

/** Travels in a statement as a comment, by which a DBA or a test's fault can recognise it. */
public enum StatementName {
  READ_CAPTURED_MAX,
  READ_CAPTURE_SCANS,
  READ_INSTANCES,
  READ_COLUMNS,
  READ_CHANGES,
  SUM_TABLE,
  WIND_BACK,
  READ_LEASE,
  STAGE_ROWS,
  UNSTAGE_ROWS,
  APPEND_CORRECTIONS,
  RECORD_PUBLISH,
  FINISH_RESYNC,
  ADVANCE_MARK;

  public String comment() {
    return "/* tidemark:" + name().toLowerCase(Locale.ROOT).replace('_', '-') + " */";
  }

  /** The comment goes first, since {@code pg_stat_activity} cuts a long statement short. */
  public String on(String sql) {
    return comment() + " " + sql;
  }
}
