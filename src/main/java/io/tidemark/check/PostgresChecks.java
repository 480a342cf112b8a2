package io.tidemark.check;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.Findings;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;

/** The checks on PostgreSQL, which as a source must be the sandbox. */
final class PostgresChecks implements CheckDialect {
  @Override
  public Optional<String> exposure(Properties settings) {
    // Tidemark's default is to verify, which the URL can turn off in any of three ways.
    boolean usesTls = settings.getProperty("ssl", "").matches("(?i)|true");
    String mode = settings.getProperty("sslmode", usesTls ? "verify-full" : "prefer");
    if (settings.getProperty("sslfactory", "").endsWith("NonValidatingFactory")) {
      return Optional.of("accepts any server's certificate. Remove its sslfactory.");
    }
    return mode.toLowerCase(Locale.ROOT).startsWith("verify-")
        ? Optional.empty()
        : Optional.of("does not verify the server by TLS. Set sslmode=verify-full in it.");
  }

  @Override
  public String trustSettings() {
    return "sslrootcert=<a file with its issuer>";
  }

  @Override
  public Optional<String> whyNoSource(Sql sql) throws SQLException {
    return sql.number("SELECT COUNT(*) FROM pg_views WHERE schemaname = 'sys'") == 0
        ? Optional.of(
            "The source is a PostgreSQL database without CDC. Point source.url at SQL Server, or at"
                + " the sandbox's database `source`.")
        : Optional.empty();
  }

  @Override
  public Optional<String> whyNoCdc(Sql sql) {
    return Optional.empty();
  }

  @Override
  public String howToStartCapture(Sql sql, Findings findings) {
    return "Start it:\n  CALL sys.sp_cdc_start_job();";
  }

  @Override
  public Rights.Spelling rights() {
    return new Rights.Spelling(
        "SELECT has_table_privilege(?, ?)::int",
        "SELECT has_database_privilege(current_database(), ?)::int",
        "SELECT nspname FROM pg_namespace WHERE NOT has_schema_privilege(oid, 'CREATE')",
        "USAGE, CREATE ON SCHEMA ",
        "USAGE ON SCHEMA ");
  }

  @Override
  public void moreChecks(TableCheck check) {}
}
