package io.tidemark.sandbox;

import io.tidemark.sandbox.PgOutput.Row;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hands each logged change to the capture instances of its table. */
final class ChangeRouter implements PgOutput.Listener, AutoCloseable {
  private final Connection connection;
  private final Map<Long, List<String>> loggedColumns = new HashMap<>();
  private final Map<Long, List<ChangeWriter>> writersByTable = new HashMap<>();
  private final List<ChangeWriter> writers = new ArrayList<>();

  /** By table, the added columns whose default was never written to the row that changes next. */
  private final Map<Long, List<String>> unfilledColumns = new HashMap<>();

  private long catalogVersion = -1;
  private Cycle cycle = new Cycle();
  private @Nullable LoggedTransaction open;

  ChangeRouter(Connection connection) {
    this.connection = connection;
  }

  /** The caller holds the job's lock, so no instance comes or goes until the cycle commits. */
  Cycle startCycle(long currentCatalogVersion) throws SQLException, IOException {
    if (currentCatalogVersion != catalogVersion) {
      loadInstances();
      catalogVersion = currentCatalogVersion;
    }
    cycle = new Cycle();
    return cycle;
  }

  void finishCycle() throws SQLException {
    flush();
    cycle.finish(connection);
  }

  boolean inTransaction() {
    return open != null;
  }

  @Override
  public void begin(PgOutput.Begin begin) {
    open = new LoggedTransaction(begin);
  }

  @Override
  public void describe(long table, List<String> columns) {
    loggedColumns.put(table, columns);
    writersOf(table).forEach(writer -> writer.describe(columns));
  }

  @Override
  public void change(long table, long position, @Nullable Row before, @Nullable Row after)
      throws SQLException, IOException {
    List<String> unfilled = unfilledColumns.remove(table);
    if (unfilled != null && before != null) {
      List<String> columns = Objects.requireNonNull(loggedColumns.get(table));
      unfilled.forEach(name -> before.setNull(columns.indexOf(name)));
    }
    byte[] seqval = transaction().nextSeqval(position);
    for (ChangeWriter writer : writersOf(table)) {
      if (position >= writer.instance().enabledAt()) {
        writer.write(transaction(), seqval, before, after);
      }
    }
  }

  @Override
  public void note(String prefix, String content) throws SQLException, IOException {
    switch (prefix) {
      case "cdc_dummy" -> transaction().markDummy();
      case "cdc_update" -> endStatement(writersOf(Long.parseLong(content)));
      case "cdc_unfilled" -> {
        String[] tableAndColumn = content.split(" ", 2);
        unfilledColumns
            .computeIfAbsent(Long.parseLong(tableAndColumn[0]), table -> new ArrayList<>())
            .add(tableAndColumn[1]);
      }
      case "cdc_schema" -> applySchemaChange(content);
      default -> {
        // Other programs may write messages to the log too.
      }
    }
  }

  @Override
  public void commit() throws SQLException, IOException {
    endStatement(writers);
    cycle.add(transaction());
    open = null;
  }

  @Override
  public void close() throws IOException {
    for (ChangeWriter writer : writers) {
      writer.close();
    }
  }

  private void applySchemaChange(String note) throws SQLException, IOException {
    endStatement(writers);
    flush();
    Sql.strings(
        connection,
        "SELECT cdc_capture.apply_schema_change(?::json, ?)",
        note,
        transaction().begin().commitPosition());
    transaction().countSchemaChange();
    loadInstances();
  }

  private void endStatement(List<ChangeWriter> affected) throws SQLException, IOException {
    // A trigger may have cancelled the change that a note was for.
    unfilledColumns.clear();
    for (ChangeWriter writer : affected) {
      writer.endStatement(transaction());
    }
  }

  private void flush() throws SQLException {
    for (ChangeWriter writer : writers) {
      writer.flush();
    }
  }

  private void loadInstances() throws SQLException, IOException {
    close();
    writers.clear();
    writersByTable.clear();
    for (CaptureInstance instance : CaptureInstance.loadAll(connection)) {
      ChangeWriter writer = new ChangeWriter(connection, instance);
      writer.describe(loggedColumns.getOrDefault(instance.sourceTable(), List.of()));
      writers.add(writer);
      writersByTable
          .computeIfAbsent(instance.sourceTable(), table -> new ArrayList<>())
          .add(writer);
    }
  }

  private List<ChangeWriter> writersOf(long table) {
    return writersByTable.getOrDefault(table, List.of());
  }

  private LoggedTransaction transaction() {
    return Objects.requireNonNull(open, "a change arrived outside a transaction");
  }
}
