package io.tidemark.check;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Findings;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;

/** What the checks ask, and the fixes that they print, on each kind of server. */
interface CheckDialect {
  static CheckDialect of(Dialect dialect) {
    return switch (dialect) {
      case SQL_SERVER -> new SqlServerChecks();
      case POSTGRES -> new PostgresChecks();
    };
  }

  /**
   * How the driver's settings expose the connection to someone on the network. The text continues a
   * sentence that starts with "source.url".
   */
  Optional<String> exposure(Properties settings);

  /** What a URL needs so that a certificate is trusted. */
  String trustSettings();

  /** Why this database cannot be a source at all, if it cannot. */
  Optional<String> whyNoSource(Sql sql) throws SQLException;

  /** Why CDC cannot be turned on here, if it cannot. */
  Optional<String> whyNoCdc(Sql sql) throws SQLException;

  String howToStartCapture(Sql sql, Findings findings) throws SQLException;

  /** Checks a source table for the hazards that only this server has. */
  void moreChecks(TableCheck check) throws SQLException;

  /** The queries and the grants' words for one server's rights. */
  Rights.Spelling rights();
}
