package io.tidemark.source.cdc;

import io.tidemark.config.Tuning;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.Row;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.LowMarks;
import io.tidemark.protocol.ScanVoid;
import io.tidemark.source.cdc.InputQuery.Rows;
import io.tidemark.source.cdc.RowKey.Part;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The source's totals at one LSN, read while the source takes writes. They arrive as signed rows
 * that the receiver must net.
 *
 * <p>Nothing says which LSN a scan shows, and the captured maximum trails the log. So the scan is
 * wound back to a chosen, earlier position: for each row that changed after it, what the scan saw
 * is taken out and the row's first before-image is put back.
 *
 * @param scanning a second connection to the source, which must not retry
 */
public record SourceTotals(Database scanning, CaptureWait capture, Tuning tuning) {

  /**
   * An input, the instance that has its changes, who receives its rows, and which of them.
   *
   * @param seen also gets those that the snapshot shows, and none of the winding back
   */
  public record Scan(
      InputQuery query,
      CaptureInstance instance,
      Consumer<Row> out,
      Consumer<Row> seen,
      Condition only) {
    public Scan(InputQuery query, CaptureInstance instance, Consumer<Row> out) {
      this(query, instance, out, row -> {}, Condition.ALWAYS);
    }

    private void read(Sql sql, String tag, Rows rows, boolean summed, LongConsumer examined)
        throws SQLException {
      query.read(
          sql,
          tag,
          only.equals(Condition.ALWAYS) ? rows : narrowed(sql.dialect(), rows),
          summed,
          out,
          examined);
    }

    private Rows narrowed(Dialect dialect, Rows rows) {
      List<@Nullable Object> parameters = new ArrayList<>(rows.parameters());
      parameters.addAll(only.parameters());
      return new Rows(
          "(SELECT %s FROM %s WHERE %s) w"
              .formatted(query.selectList(dialect), rows.from(), only.sql()),
          rows.negatedWhen(),
          parameters);
    }
  }

  /**
   * Reads the totals at {@code position}, which capture must have reached.
   *
   * @throws TransientFault if the rows sent are void; a {@link ScanVoid} if the source is well
   */
  public void at(Lsn position, List<Scan> scans) {
    at(position, scans, snapshot -> {});
  }

  /** The same, and last runs further statements in the snapshot that it has scanned. */
  public void at(Lsn position, List<Scan> scans, Database.Action last) {
    Optional<CaptureFence> notReached;
    try {
      notReached =
          scanning.snapshot(
              snapshot -> scan(snapshot.withTimeout(scanTimeout()), position, scans, last));
    } catch (TidemarkException e) {
      throw explain(e, position, scans);
    }
    if (notReached.isPresent()) {
      capture.until(notReached.get()::reached, "waiting for capture, to scan again");
      throw new ScanVoid("Capture was too far behind to keep a snapshot open for it");
    }
    LowMarks after = capture.ask(sql -> new Catalog(sql).lowMarksAfter(position));
    for (Scan scan : scans) {
      if (!after.pass(scan.instance().identity())) {
        throw new ScanVoid("Cleanup passed " + position + " during the scan");
      }
      SourceTable table = scan.query().table();
      List<SourceColumn> read =
          table.columns().stream()
              .filter(column -> scan.query().used().contains(column) || table.isKey(column))
              .toList();
      if (!capture.ask(sql -> new Catalog(sql).stillHas(table, read))) {
        throw new ScanVoid(table.name() + " was altered or replaced during the scan");
      }
    }
  }

  /** Returns the fence if capture did not reach it in time. An open snapshot costs the source. */
  private Optional<CaptureFence> scan(
      Sql snapshot, Lsn position, List<Scan> scans, Database.Action last) throws SQLException {
    fixView(snapshot, scans);
    CaptureFence fence = capture.ask(CaptureFence::setNow);
    for (Scan scan : scans) {
      sum(
          snapshot,
          scan,
          Rows.of(snapshot.dialect(), scan.query().table().name()),
          isWorthSumming(snapshot, scan));
    }
    Optional<Lsn> captured = capture.forFence(fence, scanTimeout());
    if (captured.isEmpty()) {
      return Optional.of(fence);
    }
    for (Scan scan : scans) {
      windBack(snapshot, scan, position, captured.get());
    }
    last.on(snapshot);
    return Optional.empty();
  }

  private TidemarkException explain(TidemarkException failure, Lsn position, List<Scan> scans) {
    if (!FailingExpression.mayExplain(failure)) {
      return failure;
    }
    return capture.source.call(
        sql -> {
          for (Scan scan : scans) {
            Sql patient = sql.withTimeout(scanTimeout());
            Optional<TidemarkException> found =
                FailingExpression.explainTable(patient, scan.query(), scan.instance());
            if (found.isEmpty()) {
              found =
                  FailingExpression.explainChanges(
                      patient,
                      scan.query(),
                      scan.instance(),
                      position,
                      new CommitLog(sql).capturedMax());
            }
            if (found.isPresent()) {
              return found.get();
            }
          }
          return failure;
        });
  }

  /** Reads the totals that a database snapshot holds. */
  public void in(DatabaseSnapshot snapshot, List<Scan> scans) {
    try {
      scanning.run(
          sql -> {
            // A database snapshot never changes, so it can be read without snapshot isolation.
            sql.connection().setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            for (Scan scan : scans) {
              Rows rows = snapshot.rows(sql.dialect(), scan.query().table().name());
              sum(sql.withTimeout(scanTimeout()), scan, rows, true);
            }
          });
    } catch (TidemarkException e) {
      if (e.code() != ErrorCode.DATABASE_ERROR || FailingExpression.mayExplain(e)) {
        throw e;
      }
      // The same queries run on the live tables, so the snapshot is gone or lacks something.
      throw new TidemarkException(
          ErrorCode.BAD_SNAPSHOT,
          "The database snapshot %s cannot be read. Create a new one. %s"
              .formatted(snapshot.name(), e.detail()),
          e);
    }
  }

  public Dialect dialect() {
    return scanning.dialect();
  }

  /** Beginning a snapshot transaction does not fix its view; the first real read does. */
  private static void fixView(Sql sql, List<Scan> scans) throws SQLException {
    for (Scan scan : scans) {
      String table = sql.dialect().quote(scan.query().table().name());
      sql.number("SELECT CASE WHEN EXISTS (SELECT 1 FROM " + table + ") THEN 1 ELSE 0 END");
    }
  }

  private void sum(Sql sql, Scan scan, Rows rows, boolean summed) throws SQLException {
    capture.progress.step("summing " + scan.query().definition().source());
    new Scan(scan.query(), scan.instance(), scan.out().andThen(scan.seen()), row -> {}, scan.only())
        .read(sql, "/* tidemark:sum-table */", rows, summed, capture.progress::summed);
  }

  private boolean isWorthSumming(Sql sql, Scan scan) throws SQLException {
    if (tuning.sumInSource() == Tuning.SumInSource.ALWAYS) {
      return true;
    }
    // Outside the snapshot, which a refused question would end.
    long rows =
        capture.ask(
            other -> SourceProbe.estimateRows(other, List.of(scan.query().table().objectId())));
    return KeyRepeats.areWorthSumming(sql, scan.query(), rows);
  }

  private Duration scanTimeout() {
    return tuning.scanTimeout();
  }

  private void windBack(Sql snapshot, Scan scan, Lsn position, Lsn captured) {
    InputQuery query = scan.query();
    capture.progress.step("undoing later changes to " + query.definition().source());
    Optional<RowKey> key = RowKey.of(snapshot.dialect(), query.table(), scan.instance());
    capture.source.run(
        watcher -> {
          Sql sql = watcher.withTimeout(scanTimeout());
          if (key.isEmpty()) {
            requireNoChanges(sql, scan, position, captured);
            return;
          }
          Set<SourceColumn> columns = new LinkedHashSet<>(key.get().columns());
          columns.addAll(query.used());
          String changes = ChangeTable.rows(sql.dialect(), scan.instance(), columns);
          takeOutChangedRows(sql, snapshot, scan, key.get(), changes, List.of(position, captured));
          String firstBeforeImages =
              ("(SELECT * FROM (SELECT c.*, ROW_NUMBER() OVER (PARTITION BY %s ORDER BY %s) AS"
                      + " __$nth FROM (%s) c) n WHERE __$nth = 1 AND %s) f")
                  .formatted(
                      key.get().list(), ChangeTable.ORDER, changes, ChangeTable.IS_BEFORE_IMAGE);
          Rows rows = new Rows(firstBeforeImages, Rows.NEVER, List.of(position, captured));
          scan.read(sql, "/* tidemark:wind-back */", rows, true, count -> {});
        });
  }

  private static void takeOutChangedRows(
      Sql sql, Sql snapshot, Scan scan, RowKey key, String changes, List<Lsn> range)
      throws SQLException {
    List<List<Part>> keys = new ArrayList<>();
    sql.stream(
        "SELECT DISTINCT " + key.list() + " FROM (" + changes + ") c",
        row -> {
          keys.add(key.read(row, scan.query().table().name()));
          if (keys.size() == key.keysPerLookup()) {
            takeOut(snapshot, scan, key, keys);
          }
        },
        range.toArray());
    takeOut(snapshot, scan, key, keys);
  }

  private static void takeOut(Sql snapshot, Scan scan, RowKey key, List<List<Part>> keys)
      throws SQLException {
    if (!keys.isEmpty()) {
      Rows rows = key.negatedRows(scan.query(), keys);
      scan.read(snapshot, "/* tidemark:wind-back */", rows, true, count -> {});
      keys.clear();
    }
  }

  private static void requireNoChanges(Sql sql, Scan scan, Lsn position, Lsn captured)
      throws SQLException {
    String changes = ChangeTable.rows(sql.dialect(), scan.instance(), List.of());
    if (sql.number(
            "SELECT CASE WHEN EXISTS (" + changes + ") THEN 1 ELSE 0 END", position, captured)
        == 1) {
      throw new TidemarkException(
          ErrorCode.NO_ROW_KEY,
          ("%s changed during the scan, and the changed rows cannot be matched. %s Or pause its"
                  + " writers, or use `tidemark resync --db-snapshot NAME`.")
              .formatted(
                  scan.query().definition().source(),
                  scan.instance().whyNoKey(scan.query().table().name())));
    }
  }
}
