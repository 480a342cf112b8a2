package io.tidemark.jdbc;

import io.tidemark.config.ConfigDialect;
import io.tidemark.config.Endpoint;
import io.tidemark.model.Changelog;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.postgresql.Driver;

/**
 * Explains a login that fails because of a default that the pipeline file does not show: verified
 * TLS, or the sandbox's password.
 */
final class PostgresLoginAdvice {
  private static final Pattern TLS_REFUSED =
      Pattern.compile("not support SSL|SSL root certificate|PKIX|hostnameverifier");

  private PostgresLoginAdvice() {}

  /** Empty for any other fault or server. */
  static Optional<String> of(Endpoint endpoint, SQLException fault) {
    Properties asked = Driver.parseURL(endpoint.url(), null);
    if (asked == null) {
      return Optional.empty();
    }
    String said = String.valueOf(fault.getMessage());
    if (PostgresTls.isImposedOn(asked) && TLS_REFUSED.matcher(said).find()) {
      return Optional.of(
          ("A PostgreSQL on another host must prove itself by TLS, unless the URL has an sslmode."
               + " If Java does not trust its issuer, add sslrootcert=FILE to %s.url. To let rows"
               + " and the password travel unprotected, add sslmode=prefer. %s")
              .formatted(endpoint.role(), Changelog.step("PostgreSQL is verified by TLS")));
    }
    if (ConfigDialect.POSTGRES.staysOnThisMachine(asked)
        && said.contains("no password was provided")) {
      return Optional.of(
          "Name the password with `password-env` or `password-file`. For a sandbox, set PGPASSFILE"
              + " to the file pgpass in its folder. "
              + Changelog.step("The sandbox has a password"));
    }
    return Optional.empty();
  }
}
