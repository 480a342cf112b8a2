package io.tidemark.check;

import io.tidemark.cdc.CaptureFence;
import io.tidemark.cdc.CaptureInstance;
import io.tidemark.cdc.Catalog;
import io.tidemark.cdc.CommitLog;
import io.tidemark.cdc.SourceColumn;
import io.tidemark.cdc.SourceTable;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Finding.Level;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The source database's settings, and the login's rights in it. */
public record SourceCheck(Sql sql, Findings findings) {
  private static final String ENABLE = "`tidemark enable` prints the SQL";
  private static final List<TableName> CDC_RECORDS =
      Stream.of("change_tables", "captured_columns", "index_columns", "lsn_time_mapping")
          .map(name -> new TableName("cdc", name))
          .toList();

  /** How much the other checks can find out. */
  public enum Cdc {
    ON,
    OFF,
    UNREADABLE
  }

  public Cdc cdc() throws SQLException {
    CheckDialect dialect = CheckDialect.of(sql.dialect());
    Optional<String> unfit = dialect.whyNoSource(sql);
    if (unfit.isPresent()) {
      findings.problem(ErrorCode.BAD_PIPELINE, unfit.get());
      return Cdc.UNREADABLE;
    }
    if (!new Catalog(sql).isCdcEnabled()) {
      String fix = dialect.whyNoCdc(sql).orElse(ENABLE + " that turns it on.");
      findings.problem(ErrorCode.CAPTURE_MISSING, "CDC is off in the source database. " + fix);
      return Cdc.OFF;
    }
    findings.ok("CDC is on in the source database.");
    for (TableName table : CDC_RECORDS) {
      Optional<String> refusal = refusalToRead(table);
      if (refusal.isPresent()) {
        findings.problem(
            "This login may not read CDC's records: %s\n%s for all rights. This one is:\n  %s"
                .formatted(refusal.get(), ENABLE, new Rights(sql).grantsToReadCdc()));
        return Cdc.UNREADABLE;
      }
    }
    return Cdc.ON;
  }

  /** Whether the login may read the table itself, as binding its expressions does. */
  public boolean mayRead(SourceTable table, Collection<SourceColumn> used) throws SQLException {
    for (CaptureInstance instance : table.instancesWith(used)) {
      Optional<String> refusal = refusalToRead(instance.changeTable());
      if (refusal.isPresent()) {
        findings.problem(
            "This login may not read the changes of %s: %s\n  %s"
                .formatted(table.name(), refusal.get(), new Rights(sql).grantsToReadCdc()));
      }
    }
    Optional<String> refusal = refusalToRead(table.name());
    if (refusal.isPresent()) {
      findings.problem(
          "This login may not read %s: %s\n  %s"
              .formatted(table.name(), refusal.get(), new Rights(sql).grantsToRead(table.name())));
    }
    return refusal.isEmpty();
  }

  /**
   * What a load, a resync and verify need beyond following changes.
   *
   * @param due whether the job must load or resync now, so that it cannot run without
   */
  public void scanning(Cdc cdc, boolean due) throws SQLException {
    Level level = due ? Level.PROBLEM : Level.WARNING;
    if (sql.number("SELECT snapshot_isolation_state FROM sys.databases WHERE name = DB_NAME()")
        == 1) {
      findings.ok("The source allows snapshot isolation.");
    } else {
      findings.add(
          level,
          """
          The source does not allow snapshot isolation, which a load, a resync and verify need.
            ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION ON;\
          """);
    }
    if (cdc == Cdc.ON) {
      fence(level);
    }
  }

  private void fence(Level level) throws SQLException {
    if (CaptureFence.marker(sql).isPresent()) {
      return;
    }
    if (CaptureFence.hasDelayedDurability(sql)) {
      findings.add(level, CaptureFence.NEEDS_MARKER);
      return;
    }
    Optional<String> refusal = Refusals.of(() -> new CommitLog(sql).logEnd());
    if (refusal.isEmpty()) {
      findings.ok(
          "The log's end can be read. On an idle SQL Server a load waits up to five minutes for"
              + " capture to pass it, unless it may write the table that `tidemark enable --marker`"
              + " makes.");
    } else {
      findings.add(
          level,
          ("This login cannot read where the log ends, as a load, a resync and verify must: %s\n"
                  + "%s that grants it; with --marker, for a table that does without.")
              .formatted(refusal.get(), ENABLE));
    }
  }

  private Optional<String> refusalToRead(TableName table) throws SQLException {
    return Refusals.of(
        () -> sql.number("SELECT * FROM " + sql.dialect().quote(table) + " WHERE 1 = 0"));
  }
}
