package io.tidemark.check;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Finding.Level;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.CaptureFence;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.CommitLog;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.source.cdc.SourceTable;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The source database's settings, and the login's rights in it. */
public record SourceCheck(Sql sql, Findings findings) {
  private static final String ENABLE = "`tidemark enable` prints the SQL";
  private static final String READ_ONLY =
      "The source is read-only here, as a readable secondary is. The job can follow its changes,"
          + " as late as the replica gets them. Run `enable`, `cleanup --apply` and any SQL that"
          + " this check prints for the source on the primary.";
  private static final String NO_SCANS_ON_A_SECONDARY =
      "A load, a resync, verify (also by upkeep), adopt and close need the primary: this replica"
          + " neither says where its log ends nor can write a marker. Point source.url at the"
          + " primary for them. The job keeps its mark when it moves between replicas.";

  /** How much the other checks can find out. */
  public enum Cdc {
    ON,
    OFF,
    UNREADABLE
  }

  /** Whether the database is of a kind that can be a source at all. */
  public boolean canBeSource() throws SQLException {
    Optional<String> unfit = CheckDialect.of(sql.dialect()).whyNoSource(sql);
    unfit.ifPresent(reason -> findings.problem(ErrorCode.BAD_PIPELINE, reason));
    return unfit.isEmpty();
  }

  public Cdc cdc() throws SQLException {
    if (!canBeSource()) {
      return Cdc.UNREADABLE;
    }
    if (isReadOnly()) {
      findings.warning(READ_ONLY);
    }
    if (!new Catalog(sql).isCdcEnabled()) {
      String fix =
          CheckDialect.of(sql.dialect()).whyNoCdc(sql).orElse(ENABLE + " that turns it on.");
      findings.problem(ErrorCode.CAPTURE_MISSING, "CDC is off in the source database. " + fix);
      return Cdc.OFF;
    }
    findings.ok("CDC is on in the source database.");
    for (TableName table : Catalog.CDC_RECORDS) {
      Optional<String> refusal = refusalToRead(table);
      if (refusal.isPresent()) {
        findings.problem(
            "This login may not read CDC's records: %s\n%s for all rights. These are:\n  %s"
                .formatted(
                    refusal.get(), ENABLE, new Rights(sql).grantsToRead(Catalog.CDC_RECORDS)));
        return Cdc.UNREADABLE;
      }
    }
    return Cdc.ON;
  }

  /** Whether the login may read the table itself, as binding its expressions does. */
  public boolean mayRead(SourceTable table, Collection<SourceColumn> used) throws SQLException {
    for (CaptureInstance instance : table.instancesWith(used)) {
      mayRead(instance.changeTable(), "the changes of " + table.name());
    }
    return mayRead(table.name(), table.name().toString());
  }

  private boolean mayRead(TableName table, String what) throws SQLException {
    Optional<String> refusal = refusalToRead(table);
    if (refusal.isPresent()) {
      findings.problem(
          "This login may not read %s: %s\n  %s"
              .formatted(what, refusal.get(), new Rights(sql).grantsToRead(List.of(table))));
    }
    return refusal.isEmpty();
  }

  /**
   * What a load, a resync and verify need beyond following changes.
   *
   * @param due whether a load or a resync is due now, so that a lack is a problem and not a warning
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
      findings.add(level, isReadOnly() ? NO_SCANS_ON_A_SECONDARY : CaptureFence.NEEDS_MARKER);
      return;
    }
    Optional<String> refusal = Refusals.of(() -> new CommitLog(sql).logEnd());
    if (refusal.isEmpty()) {
      findings.ok(
          "The log's end can be read. On an idle SQL Server a load waits up to five minutes for"
              + " capture to pass it, unless it may write the table that `tidemark enable --marker`"
              + " makes.");
    } else if (isReadOnly()) {
      findings.add(level, NO_SCANS_ON_A_SECONDARY);
    } else {
      findings.add(
          level,
          ("This login cannot read where the log ends, as a load, a resync and verify must: %s\n"
                  + "%s that grants it; with --marker, for a table that does without.")
              .formatted(refusal.get(), ENABLE));
    }
  }

  private boolean isReadOnly() throws SQLException {
    return SourceDialect.of(sql.dialect()).isReadOnly(sql);
  }

  private Optional<String> refusalToRead(TableName table) throws SQLException {
    return Refusals.of(
        () -> sql.number("SELECT * FROM " + sql.dialect().quote(table) + " WHERE 1 = 0"));
  }
}
