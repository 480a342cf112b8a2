package io.tidemark.check;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.Findings;
import io.tidemark.source.cdc.Platform;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.source.cdc.SourceTable;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;

/** The checks in T-SQL. */
final class SqlServerChecks implements CheckDialect {
  private static final int EXPRESS_EDITION = 4;

  @Override
  public Optional<String> exposure(Properties settings) {
    String encrypt = settings.getProperty("encrypt", "").toLowerCase(Locale.ROOT);
    if (Set.of("false", "no", "optional").contains(encrypt)) {
      return Optional.of("lets rows travel unencrypted. Set encrypt=true in it.");
    }
    return !encrypt.equals("strict")
            && Boolean.parseBoolean(settings.getProperty("trustServerCertificate"))
        ? Optional.of(
            "accepts any server's certificate. Replace trustServerCertificate=true with"
                + " trustStore=<a store with the certificate's issuer>.")
        : Optional.empty();
  }

  @Override
  public String trustSettings() {
    return ";trustStore=<a store with its issuer>;hostNameInCertificate=<the name in it>";
  }

  @Override
  public Optional<String> whyNoSource(Sql sql) {
    return Optional.empty();
  }

  @Override
  public Optional<String> whyNoCdc(Sql sql) throws SQLException {
    return sql.number("SELECT CAST(SERVERPROPERTY('EngineEdition') AS int)") == EXPRESS_EDITION
        ? Optional.of(
            "SQL Server Express has none; use the Standard, Enterprise or Developer edition.")
        : Optional.empty();
  }

  @Override
  public String howToStartCapture(Sql sql, Findings findings) throws SQLException {
    if (SourceDialect.of(sql.dialect()).platform(sql) == Platform.AZURE_SQL) {
      return "Azure runs it by itself. See that the database has free space.";
    }
    String query =
        "SELECT COUNT(*) FROM sys.dm_server_services"
            + " WHERE servicename LIKE N'%Agent%' AND status_desc = N'Stopped'";
    long stopped =
        Refusals.ask(findings, "Whether SQL Server Agent runs", () -> sql.number(query)).orElse(0L);
    return stopped > 0
        ? "SQL Server Agent is not running. Start its service; on Linux, set"
            + " sqlagent.enabled to true with mssql-conf and restart."
        : """
        See that SQL Server Agent runs, and start the capture job:
          EXEC sys.sp_cdc_start_job @job_type = N'capture';
        After a failover or a restore, the job may first have to be created:
          EXEC sys.sp_cdc_add_job @job_type = N'capture';
        If its history shows error 15404, the job's owner cannot be looked up; make it sa.\
        """;
  }

  @Override
  public Rights.Spelling rights() {
    return new Rights.Spelling(
        "SELECT HAS_PERMS_BY_NAME(?, N'OBJECT', ?)",
        // Babelfish has no such rights. There a schema's owner may create in it.
        "SELECT CASE WHEN HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), N'DATABASE', ?) = 1 OR"
            + " (CAST(SERVERPROPERTY('Babelfish') AS int) = 1 AND EXISTS (SELECT 1 FROM sys.schemas"
            + " WHERE principal_id = USER_ID())) THEN 1 ELSE 0 END",
        "SELECT name FROM sys.schemas WHERE HAS_PERMS_BY_NAME(QUOTENAME(name), N'SCHEMA',"
            + " N'ALTER') = 0 AND principal_id <> USER_ID()",
        "ALTER ON SCHEMA::",
        null);
  }

  /** Warns that CDC limits how much the application can write to a large column. */
  @Override
  public void moreChecks(TableCheck check) throws SQLException {
    Findings findings = check.findings();
    SourceTable table = check.table();
    String large =
        TableCheck.names(
            table.columns(),
            column ->
                (column.isMax() || column.isLegacyLargeObject())
                    && !column.computed()
                    && (table.instances().isEmpty()
                        || !table.uncapturedColumns().contains(column.name())));
    if (large.isEmpty()) {
      return;
    }
    String query =
        "SELECT CAST(value_in_use AS int) FROM sys.configurations WHERE name = N'max text repl size"
            + " (B)'";
    long limit =
        Refusals.ask(
                findings, "The size limit for captured values", () -> check.sql().number(query))
            .orElse(0L);
    if (limit > 0 && limit < Integer.MAX_VALUE) {
      findings.warning(
          """
          With CDC on, writing more than %s bytes to %s in %s fails with error 7139.
            EXEC sys.sp_configure N'max text repl size', -1; RECONFIGURE;\
          """
              .formatted(limit, large, table.name()));
    }
  }
}
