package io.tidemark.check;

import io.tidemark.config.Endpoint;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Findings;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/** Whether a database answers, and whether the way to it is protected. */
public final class ConnectionCheck {
  private static final Pattern CERTIFICATE_REFUSED =
      Pattern.compile("PKIX|\\bcertificate", Pattern.CASE_INSENSITIVE);

  private ConnectionCheck() {}

  /** Returns whether it connected. */
  public static boolean run(Endpoint endpoint, Database database, Findings findings) {
    try {
      database.run(sql -> describe(sql, endpoint, findings));
      return true;
    } catch (TransientFault | TidemarkException e) {
      TidemarkException error = TidemarkException.orUnreachable(e);
      findings.problem(error.code(), withTlsAdvice(endpoint, error.detail()));
      return false;
    }
  }

  private static void describe(Sql sql, Endpoint endpoint, Findings findings) throws SQLException {
    DatabaseMetaData server = sql.connection().getMetaData();
    findings.ok(
        "The %s is the database %s on %s %s, and the user is %s."
            .formatted(
                endpoint.role(),
                sql.connection().getCatalog(),
                server.getDatabaseProductName(),
                server.getDatabaseProductVersion(),
                sql.first("SELECT CURRENT_USER", row -> row.getString(1)).orElseThrow()));
    exposure(endpoint).ifPresent(findings::warning);
  }

  static String withTlsAdvice(Endpoint endpoint, String failure) {
    String said = failure.replace(endpoint.url(), "");
    if (!CERTIFICATE_REFUSED.matcher(said).find() || said.contains("sslrootcert=")) {
      return failure;
    }
    return failure
        + "\nThe server's certificate is not trusted, or names another host. Add to the URL:\n  "
        + CheckDialect.of(Dialect.of(endpoint)).trustSettings();
  }

  /** What the URL leaves open to someone on the network, as the driver itself reads the URL. */
  public static Optional<String> exposure(Endpoint endpoint) throws SQLException {
    Properties url = endpoint.dialect().settings(endpoint.url(), new Properties());
    if (endpoint.dialect().staysOnThisMachine(url)) {
      return Optional.empty();
    }
    return CheckDialect.of(Dialect.of(endpoint))
        .exposure(url)
        .map(risk -> endpoint.role() + ".url " + risk);
  }
}
