package io.tidemark.check;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.tidemark.config.Endpoint;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import java.sql.DatabaseMetaData;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.postgresql.Driver;

/** Whether a database answers, and whether the way to it is protected. */
public final class ConnectionCheck {
  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|127(\\.\\d+){3}|\\[?::1]?", Pattern.CASE_INSENSITIVE);
  private static final Pattern CERTIFICATE_REFUSED =
      Pattern.compile("PKIX|certificate", Pattern.CASE_INSENSITIVE);

  private ConnectionCheck() {}

  /** Returns whether it connected. */
  public static boolean run(Endpoint endpoint, Database database, Findings findings) {
    try {
      database.run(sql -> describe(sql, endpoint, findings));
      return true;
    } catch (TransientFault e) {
      findings.problem(
          ErrorCode.UNREACHABLE, withTlsAdvice(endpoint, String.valueOf(e.getMessage())));
    } catch (TidemarkException e) {
      findings.problem(e.code(), withTlsAdvice(endpoint, e.detail()));
    }
    return false;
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
    if (!CERTIFICATE_REFUSED.matcher(failure.replace(endpoint.url(), "")).find()) {
      return failure;
    }
    return failure
        + "\nThe server's certificate is not trusted, or names another host. Add to the URL:\n  "
        + (endpoint.isSqlServer()
            ? ";trustStore=<a store with its issuer>;hostNameInCertificate=<the name in it>"
            : "sslrootcert=<a file with its issuer>");
  }

  /** What the URL leaves open to someone on the network, as the driver itself reads the URL. */
  public static Optional<String> exposure(Endpoint endpoint) throws SQLException {
    Properties url = properties(endpoint);
    if (LOOPBACK.matcher(url.getProperty("serverName", url.getProperty("PGHOST", ""))).matches()) {
      return Optional.empty();
    }
    String setting = endpoint.role() + ".url";
    if (!endpoint.isSqlServer()) {
      return url.getProperty("sslmode", "").startsWith("verify-")
          ? Optional.empty()
          : Optional.of(
              setting + " does not verify the server by TLS. Add sslmode=verify-full to it.");
    }
    String encrypt = url.getProperty("encrypt", "").toLowerCase(Locale.ROOT);
    if (Set.of("false", "no", "optional").contains(encrypt)) {
      return Optional.of(setting + " lets rows travel unencrypted. Set encrypt=true in it.");
    }
    return !encrypt.equals("strict")
            && Boolean.parseBoolean(url.getProperty("trustServerCertificate"))
        ? Optional.of(
            setting
                + " accepts any server's certificate. Replace trustServerCertificate=true with"
                + " trustStore=<a store with the certificate's issuer>.")
        : Optional.empty();
  }

  private static Properties properties(Endpoint endpoint) throws SQLException {
    Properties properties = new Properties();
    if (!endpoint.isSqlServer()) {
      return Objects.requireNonNullElse(Driver.parseURL(endpoint.url(), null), properties);
    }
    for (DriverPropertyInfo property :
        new SQLServerDriver().getPropertyInfo(endpoint.url(), new Properties())) {
      properties.setProperty(property.name, Objects.requireNonNullElse(property.value, ""));
    }
    return properties;
  }
}
