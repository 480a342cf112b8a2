package io.tidemark.cdc;

import io.tidemark.jdbc.PassingFault;

/** What a scan has read so far cannot be used, though nothing is wrong with the source. */
public final class ScanVoid extends PassingFault {
  private static final long serialVersionUID = 1L;

  public ScanVoid(String event) {
    super(event + ". The scan must start over.");
  }
}
