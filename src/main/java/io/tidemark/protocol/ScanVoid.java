package io.tidemark.protocol;

import io.tidemark.model.TransientFault;

/** What a scan has read so far cannot be used, though nothing is wrong with the source. */
public final class ScanVoid extends TransientFault {
  private static final long serialVersionUID = 1L;

  public ScanVoid(String event) {
    super(event + ". The scan must start over.");
  }
}
