package io.tidemark.warehouse.install;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.FactDefinition;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.fact.FactTable;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The fact, audit and high-water mark tables as a stored-procedure load has left them. */
public record ProcedureTables(Sql sql, FeedConfig config) {
  /** Whether the fact's table exists and has rows. If so, it must have the fact's columns. */
  public boolean isFilled(FactDefinition fact) throws SQLException {
    Optional<TableShape> table = TableShape.find(sql, fact.table());
    if (table.isEmpty() || !table.get().hasRows(sql)) {
      return false;
    }
    TableName afterClose = StoredFact.afterCloseOf(fact.table());
    if (TableShape.locate(sql, afterClose).isPresent()) {
      throw refusal(
          "%s has been closed, and a resync would take away the totals that the source has purged. If that is meant, drop %s first."
              .formatted(fact.table(), afterClose));
    }
    require(
        fact.table(),
        FactTable.columnsOf(fact, false),
        "Name each entry in the pipeline file as its column.");
    return true;
  }

  /**
   * The table's columns that the job would not fill, apart from an identity. Fails unless each is
   * among {@code meant}, since a report that uses one would silently go wrong.
   */
  public List<String> columnsLeftOut(FactDefinition fact, List<String> meant) throws SQLException {
    List<String> leftOut =
        sql.describe(
            "SELECT * FROM " + TableShape.of(sql, fact.table()).quoted() + " WHERE 1 = 0",
            result -> withoutIdentity(result.getMetaData()));
    List<String> written = FactTable.columnsOf(fact, false);
    leftOut.removeIf(column -> written.stream().anyMatch(column::equalsIgnoreCase));
    List<String> unmeant =
        leftOut.stream()
            .filter(column -> meant.stream().noneMatch(column::equalsIgnoreCase))
            .toList();
    if (!unmeant.isEmpty()) {
      throw refusal(
          "The pipeline file leaves out %s of %s, so the job would not keep that up to date. Add each to the file, or name it with --leave-out. %s"
              .formatted(
                  String.join(", ", unmeant),
                  fact.table(),
                  Changelog.step("Name the columns that adopt leaves out")));
    }
    return leftOut;
  }

  private static List<String> withoutIdentity(ResultSetMetaData columns) throws SQLException {
    List<String> names = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      if (!columns.isAutoIncrement(i)) {
        names.add(columns.getColumnName(i));
      }
    }
    return names;
  }

  /** How far the procedure has read an instance, if it reads that one. */
  public Optional<Lsn> mark(String instance) throws SQLException {
    TableShape hwm = hwm();
    List<String> marks = new Captures(sql, config).highWaterMarks(hwm, instance);
    if (marks.size() > 1) {
      throw refusal(
          "%s has %s rows for %s. Keep only the latest."
              .formatted(hwm.name(), marks.size(), instance));
    }
    try {
      return marks.stream().findFirst().map(Lsn::parse);
    } catch (IllegalArgumentException e) {
      throw refusal("In the row of %s for %s, %s.".formatted(hwm.name(), instance, e.getMessage()));
    }
  }

  /**
   * Gives a pipeline that has just been set up its first mark. The caller has a transaction open.
   *
   * @param found the procedure's marks, as they were before the facts were read
   * @param states what each adopted fact is at {@code mark}
   */
  public void takeOver(Map<Capture, Lsn> found, Mark mark, Map<TableName, StoredFact.State> states)
      throws SQLException {
    PipelineRow row = new PipelineRow(sql, config.name());
    if (row.lock(config.tuning().writerTimeout()).mark() != null) {
      throw refusal("A job has loaded the pipeline meanwhile. Run `tidemark adopt` again.");
    }
    Captures captures = new Captures(sql, config);
    TableShape hwm = hwm();
    for (Map.Entry<Capture, Lsn> each : found.entrySet()) {
      String instance = each.getKey().instance();
      Optional<String> rival = captures.rivalFor(instance, config.hwmTable());
      if (rival.isPresent()) {
        throw refusal(
            "The row of %s for %s belongs to the pipeline %s."
                .formatted(hwm.name(), instance, rival.get()));
      }
      captures.lock(hwm, instance);
      if (!mark(instance).equals(Optional.of(each.getValue()))) {
        throw refusal(
            "The procedure has run meanwhile. Disable it, and run `tidemark adopt` again.");
      }
    }
    long lastAuditId = new AuditTable(requireAuditTable(), config).highestId(sql);
    captures.replace(hwm, List.copyOf(found.keySet()), mark.lsn(), 0);
    // A job that has begun to load must start over, from this mark.
    row.handTo(0);
    row.advance(new IncrementId(0, 0), mark, lastAuditId);
    Definitions definitions = new Definitions(sql, config.name());
    for (StoredFact fact : definitions.facts()) {
      for (Map.Entry<TableName, StoredFact.State> adopted : states.entrySet()) {
        if (!adopted.getKey().matches(fact.table())) {
          continue;
        }
        if (adopted.getValue() == StoredFact.State.LIVE) {
          definitions.setLoaded(fact.id(), mark, lastAuditId);
        } else {
          definitions.setState(fact.id(), adopted.getValue());
        }
      }
    }
  }

  /** Fails unless the table is there, since its ids must go on from the facts'. */
  public TableShape requireAuditTable() throws SQLException {
    return require(
        config.auditTable(),
        AuditTable.COLUMNS,
        "Set warehouse.audit-table to the procedure's audit table.");
  }

  private TableShape hwm() throws SQLException {
    return require(
        config.hwmTable(),
        Captures.HWM_COLUMNS,
        "Set warehouse.hwm-table to the table that has the procedure's mark.");
  }

  private TableShape require(TableName name, List<String> columns, String fix) throws SQLException {
    TableShape table =
        TableShape.find(sql, name)
            .orElseThrow(() -> refusal("The warehouse has no table " + name + ". " + fix));
    List<String> missing = new ArrayList<>(columns);
    missing.removeIf(column -> table.find(column).isPresent());
    if (!missing.isEmpty()) {
      throw refusal("%s has no column %s. %s".formatted(name, String.join(", ", missing), fix));
    }
    return table;
  }

  public static TidemarkException refusal(String why) {
    return new TidemarkException(ErrorCode.CHECK_FAILED, "Nothing was adopted. " + why);
  }
}
