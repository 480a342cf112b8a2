package io.tidemark.sandbox;

import io.tidemark.sandbox.CaptureInstance.Column;
import io.tidemark.sandbox.PgOutput.Row;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Turns a table's logged changes into the rows that SQL Server would put in its change table. */
final class ChangeWriter implements AutoCloseable {
  private static final int DELETE = 1;
  private static final int INSERT = 2;
  private static final int BEFORE_UPDATE = 3;
  private static final int AFTER_UPDATE = 4;
  private static final int FLUSH_BYTES = 1 << 20;

  /** One row's update. The mask has the columns whose values differ. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Update(byte[] seqval, int commandId, byte[] mask, Row before, Row after) {}

  private final Connection connection;
  private final CaptureInstance instance;
  private final List<Column> columns;
  private final byte[] fullMask;
  private final CopyText pending = new CopyText();
  private final CopyText scratch = new CopyText();

  /** The second halves of split updates, which follow all of their statement's first halves. */
  private final SpillQueue heldInserts = new SpillQueue();

  /** Where each captured column is in a logged row, or -1. */
  private final int[] loggedIndex;

  /** A statement's first update, while it is open whether the statement has more. */
  private @Nullable Update undecided;

  private int updatesInStatement;

  ChangeWriter(Connection connection, CaptureInstance instance) {
    this.connection = connection;
    this.instance = instance;
    columns = instance.columns();
    loggedIndex = new int[columns.size()];
    fullMask = new byte[(columns.size() + 7) / 8];
    for (int i = 0; i < columns.size(); i++) {
      setBit(fullMask, i);
    }
  }

  CaptureInstance instance() {
    return instance;
  }

  void describe(List<String> loggedColumns) {
    Arrays.setAll(
        loggedIndex,
        i -> columns.get(i).hasValues() ? loggedColumns.indexOf(columns.get(i).name()) : -1);
  }

  void write(
      LoggedTransaction transaction, byte[] seqval, @Nullable Row before, @Nullable Row after)
      throws SQLException, IOException {
    if (before != null && after != null) {
      update(transaction, seqval, before, after);
    } else {
      endStatement(transaction);
      if (before != null) {
        encode(pending, transaction, seqval, DELETE, fullMask, before);
      } else if (after != null) {
        encode(pending, transaction, seqval, INSERT, fullMask, after);
      }
      pending.endRow(transaction.nextCommandId());
    }
    flushIfLarge();
  }

  void endStatement(LoggedTransaction transaction) throws SQLException, IOException {
    settleUndecided(transaction, false);
    updatesInStatement = 0;
    releaseInserts(transaction);
  }

  private void releaseInserts(LoggedTransaction transaction) throws SQLException, IOException {
    for (byte[] row = heldInserts.poll(); row != null; row = heldInserts.poll()) {
      pending.append(row);
      pending.endRow(transaction.nextCommandId());
      flushIfLarge();
    }
  }

  void flush() throws SQLException {
    if (pending.size() > 0) {
      String statement = "COPY " + instance.changeTable() + " FROM STDIN";
      CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(statement);
      byte[] rows = pending.drain();
      copy.writeToCopy(rows, 0, rows.length);
      copy.endCopy();
    }
  }

  @Override
  public void close() throws IOException {
    heldInserts.close();
  }

  private void update(LoggedTransaction transaction, byte[] seqval, Row before, Row after)
      throws SQLException, IOException {
    byte[] mask = new byte[fullMask.length];
    boolean changed = false;
    boolean keyChanged = false;
    for (int i = 0; i < loggedIndex.length; i++) {
      if (!Arrays.equals(before.value(loggedIndex[i]), after.value(loggedIndex[i]))) {
        setBit(mask, i);
        changed = true;
        keyChanged |= columns.get(i).isKey();
      }
    }
    if (!changed) {
      return;
    }
    boolean mayBeSplit = keyChanged || instance.splitsUpdates();
    // A cascading foreign key updates moved rows without starting a statement. Only a deferrable
    // key, which no foreign key can reference, needs the inserts held past this point.
    if (!mayBeSplit && !instance.keyIsDeferrable()) {
      releaseInserts(transaction);
    }
    Update update = new Update(seqval, transaction.nextCommandId(), mask, before, after);
    if (instance.splitsUpdates() && updatesInStatement++ == 0 && !keyChanged) {
      undecided = update;
    } else {
      settleUndecided(transaction, true);
      add(transaction, update, mayBeSplit);
    }
  }

  private void settleUndecided(LoggedTransaction transaction, boolean split) throws IOException {
    if (undecided != null) {
      add(transaction, undecided, split);
      undecided = null;
    }
  }

  private void add(LoggedTransaction transaction, Update update, boolean split) throws IOException {
    if (split) {
      encode(pending, transaction, update.seqval(), DELETE, fullMask, update.before());
      pending.endRow(update.commandId());
      encode(scratch, transaction, update.seqval(), INSERT, fullMask, update.after());
      heldInserts.add(scratch.drain());
    } else {
      encode(pending, transaction, update.seqval(), BEFORE_UPDATE, update.mask(), update.before());
      pending.endRow(update.commandId());
      encode(pending, transaction, update.seqval(), AFTER_UPDATE, update.mask(), update.after());
      pending.endRow(update.commandId());
    }
  }

  /** Writes every field but the last, the command id. */
  private void encode(
      CopyText out,
      LoggedTransaction transaction,
      byte[] seqval,
      int operation,
      byte[] mask,
      Row row) {
    out.binary(transaction.commitLsn());
    out.text(null);
    out.binary(seqval);
    out.digit(operation);
    out.binary(mask);
    for (int i = 0; i < loggedIndex.length; i++) {
      boolean omitted = operation == BEFORE_UPDATE && columns.get(i).isMax() && !hasBit(mask, i);
      out.text(omitted ? null : row.value(loggedIndex[i]));
    }
  }

  private void flushIfLarge() throws SQLException {
    if (pending.size() >= FLUSH_BYTES) {
      flush();
    }
  }

  /** The first column is the lowest bit of the last byte. */
  private static void setBit(byte[] mask, int column) {
    mask[mask.length - 1 - column / 8] |= (byte) (1 << (column % 8));
  }

  private static boolean hasBit(byte[] mask, int column) {
    return (mask[mask.length - 1 - column / 8] & (1 << (column % 8))) != 0;
  }
}
