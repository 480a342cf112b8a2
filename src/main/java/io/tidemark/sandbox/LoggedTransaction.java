package io.tidemark.sandbox;

import java.nio.ByteBuffer;

/** A source transaction being captured. It numbers its own change rows. */
final class LoggedTransaction {
  private static final int LSN_BYTES = 10;

  private final PgOutput.Begin begin;
  private final byte[] commitLsn;
  private long lastPosition;
  private int slot;
  private int commands;
  private int schemaChanges;
  private boolean dummy;

  LoggedTransaction(PgOutput.Begin begin) {
    this.begin = begin;
    commitLsn = lsn(begin.commitPosition(), 1);
  }

  /** The slot tells apart the rows that share one log record. */
  byte[] nextSeqval(long position) {
    slot = position == lastPosition ? slot + 1 : 1;
    lastPosition = position;
    return lsn(position, slot);
  }

  int nextCommandId() {
    return ++commands;
  }

  void countSchemaChange() {
    schemaChanges++;
  }

  void markDummy() {
    dummy = true;
  }

  boolean hasChanges() {
    return commands > 0 || schemaChanges > 0;
  }

  boolean isDummy() {
    return dummy;
  }

  byte[] commitLsn() {
    return commitLsn;
  }

  PgOutput.Begin begin() {
    return begin;
  }

  int commands() {
    return commands;
  }

  int schemaChanges() {
    return schemaChanges;
  }

  private static byte[] lsn(long position, int slot) {
    return ByteBuffer.allocate(LSN_BYTES).putLong(position).putShort((short) slot).array();
  }
}
