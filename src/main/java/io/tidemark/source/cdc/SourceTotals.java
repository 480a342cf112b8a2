package io.tidemark.source.cdc;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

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
import io.tidemark.source.cdc.RowKey.Part;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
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
   * One input to scan. Its changes are in {@code instance}, and {@code out} receives those of its
   * rows that meet {@code only}.
   *
   * @param seen also receives the rows that the snapshot shows, but not those that wind it back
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
  }

  /** Scans of one table that a single statement serves. */
  private record Pass(Dialect dialect, List<Scan> scans) {
    static List<Pass> of(Dialect dialect, List<Scan> all) {
      return all.stream()
          .collect(
              groupingBy(
                  scan -> List.of(scan.instance(), scan.only()), LinkedHashMap::new, toList()))
          .values()
          .stream()
          .flatMap(alike -> TableRead.bundles(dialect, alike, Scan::query).stream())
          .map(scans -> new Pass(dialect, scans))
          .toList();
    }

    /** One of the scans, for the table, instance and condition that they all share. */
    Scan any() {
      return scans.get(0);
    }

    TableRead into(Function<Scan, Consumer<Row>> out) {
      return new TableRead(
          dialect,
          scans.stream()
              .map(scan -> new TableRead.Receiver(scan.query(), out.apply(scan)))
              .toList());
    }

    void read(TableRead read, Sql sql, String tag, Rows rows, boolean summed, LongConsumer examined)
        throws SQLException {
      Condition only = any().only();
      List<@Nullable Object> parameters = new ArrayList<>(rows.parameters());
      parameters.addAll(only.parameters());
      Rows narrowed =
          new Rows(
              "(SELECT %s FROM %s WHERE %s) w"
                  .formatted(read.selectList(), rows.from(), only.sql()),
              rows.negatedWhen(),
              parameters);
      read.read(sql, tag, only.equals(Condition.ALWAYS) ? rows : narrowed, summed, examined);
    }

    void windBack(Sql sql, Rows rows) throws SQLException {
      read(into(Scan::out), sql, "/* tidemark:wind-back */", rows, true, count -> {});
    }
  }

  /**
   * Reads the totals at {@code position}, which capture must have reached.
   *
   * @throws TransientFault if the rows already sent must be discarded. It is a {@link ScanVoid} if
   *     nothing is wrong with the source.
   */
  public void at(Lsn position, List<Scan> scans) {
    at(position, scans, snapshot -> {});
  }

  /** The same, and then runs {@code last} in the snapshot that was scanned. */
  public void at(Lsn position, List<Scan> scans, Database.Action last) {
    try {
      unexplained(position, scans, last);
    } catch (TidemarkException e) {
      throw explain(e, position, scans);
    }
  }

  /** The same, without the search for an expression that has failed. */
  public void unexplained(Lsn position, List<Scan> scans, Database.Action last) {
    Optional<CaptureFence> notReached =
        scanning.snapshot(
            snapshot -> scan(snapshot.withTimeout(scanTimeout()), position, scans, last));
    if (notReached.isPresent()) {
      capture.until(notReached.get()::reached, "waiting for capture, to scan again");
      throw new ScanVoid("Capture was too far behind to keep a snapshot open for it");
    }
    LowMarks after = capture.ask(sql -> new Catalog(sql).lowMarksAfter(position));
    for (Pass pass : Pass.of(dialect(), scans)) {
      if (!after.pass(pass.any().instance().identity())) {
        throw new ScanVoid("Cleanup passed " + position + " during the scan");
      }
      SourceTable table = pass.any().query().table();
      List<SourceColumn> used = pass.into(Scan::out).used();
      List<SourceColumn> read =
          table.columns().stream()
              .filter(column -> used.contains(column) || table.isKey(column))
              .toList();
      if (!capture.ask(sql -> new Catalog(sql).stillHas(table, read))) {
        throw new ScanVoid(table.name() + " was altered or replaced during the scan");
      }
    }
  }

  /**
   * Scans and winds back. If capture does not reach the fence in time, it gives up and returns that
   * fence, because an open snapshot makes the source keep row versions.
   */
  private Optional<CaptureFence> scan(
      Sql snapshot, Lsn position, List<Scan> scans, Database.Action last) throws SQLException {
    List<Pass> passes = Pass.of(dialect(), scans);
    fixView(snapshot, passes);
    CaptureFence fence = capture.ask(CaptureFence::setNow);
    for (Pass pass : passes) {
      Rows table = Rows.of(snapshot.dialect(), pass.any().query().table().name());
      sum(snapshot, pass, table, isWorthSumming(snapshot, pass));
    }
    Optional<Lsn> captured = capture.forFence(fence, scanTimeout());
    if (captured.isEmpty()) {
      return Optional.of(fence);
    }
    for (Pass pass : passes) {
      windBack(snapshot, pass, position, captured.get());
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
            for (Pass pass : Pass.of(dialect(), scans)) {
              Rows rows = snapshot.rows(sql.dialect(), pass.any().query().table().name());
              sum(sql.withTimeout(scanTimeout()), pass, rows, true);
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
  private static void fixView(Sql sql, List<Pass> passes) throws SQLException {
    for (Pass pass : passes) {
      String table = sql.dialect().quote(pass.any().query().table().name());
      sql.number("SELECT CASE WHEN EXISTS (SELECT 1 FROM " + table + ") THEN 1 ELSE 0 END");
    }
  }

  private void sum(Sql sql, Pass pass, Rows rows, boolean summed) throws SQLException {
    capture.progress.step("summing " + pass.any().query().definition().source());
    TableRead read = pass.into(scan -> scan.out().andThen(scan.seen()));
    pass.read(read, sql, "/* tidemark:sum-table */", rows, summed, capture.progress::summed);
  }

  private boolean isWorthSumming(Sql sql, Pass pass) throws SQLException {
    if (tuning.sumInSource() == Tuning.Policy.ALWAYS) {
      return true;
    }
    // Ask on the other connection. If the server refused this query inside the snapshot, that would
    // end the transaction.
    List<Integer> table = List.of(pass.any().query().table().objectId());
    long rows = capture.ask(other -> SourceProbe.estimateRows(other, table));
    return KeyRepeats.areWorthSumming(sql, pass.into(Scan::out), rows);
  }

  private Duration scanTimeout() {
    return tuning.scanTimeout();
  }

  private void windBack(Sql snapshot, Pass pass, Lsn position, Lsn captured) {
    Scan scan = pass.any();
    capture.progress.step("undoing later changes to " + scan.query().definition().source());
    Optional<RowKey> key = RowKey.of(snapshot.dialect(), scan.query().table(), scan.instance());
    capture.source.run(
        watcher -> {
          Sql sql = watcher.withTimeout(scanTimeout());
          if (key.isEmpty()) {
            requireNoChanges(sql, scan, position, captured);
            return;
          }
          Set<SourceColumn> columns = new LinkedHashSet<>(key.get().columns());
          columns.addAll(pass.into(Scan::out).used());
          String changes = ChangeTable.rows(sql.dialect(), scan.instance(), columns);
          takeOutChangedRows(sql, snapshot, pass, key.get(), changes, List.of(position, captured));

          String firstBeforeImages =
              ("(SELECT * FROM (SELECT c.*, ROW_NUMBER() OVER (PARTITION BY %s ORDER BY %s) AS"
                      + " __$nth FROM (%s) c) n WHERE __$nth = 1 AND %s) f")
                  .formatted(
                      key.get().list(), ChangeTable.ORDER, changes, ChangeTable.IS_BEFORE_IMAGE);
          pass.windBack(sql, new Rows(firstBeforeImages, Rows.NEVER, List.of(position, captured)));
        });
  }

  private static void takeOutChangedRows(
      Sql sql, Sql snapshot, Pass pass, RowKey key, String changes, List<Lsn> range)
      throws SQLException {
    List<List<Part>> keys = new ArrayList<>();
    sql.stream(
        "SELECT DISTINCT " + key.list() + " FROM (" + changes + ") c",
        row -> {
          keys.add(key.read(row, pass.any().query().table().name()));
          if (keys.size() == key.keysPerLookup()) {
            takeOut(snapshot, pass, key, keys);
          }
        },
        range.toArray());
    takeOut(snapshot, pass, key, keys);
  }

  private static void takeOut(Sql snapshot, Pass pass, RowKey key, List<List<Part>> keys)
      throws SQLException {
    if (!keys.isEmpty()) {
      pass.windBack(snapshot, key.negatedRows(pass.into(Scan::out), keys));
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
