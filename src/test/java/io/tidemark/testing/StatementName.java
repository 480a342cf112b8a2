package io.tidemark.testing;

import java.util.Locale;

/**
 * The points at which a test can set a fault. Each is a statement of the product that carries its
 * name in a comment, so its SQL can be reworded without moving the fault.
 */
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
}
