package io.tidemark.jdbc;

import io.tidemark.config.ConfigDialect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.stream.Stream;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/**
 * Verified TLS to a PostgreSQL on another host, unless the URL says otherwise. The driver's own
 * default would take any certificate, or none.
 */
final class PostgresTls {
  private static final String VERIFIED = "verify-full";

  private PostgresTls() {}

  /**
   * Whether Tidemark's default applies. {@code asked} has the URL's settings, as the driver reads
   * them.
   */
  static boolean isImposedOn(Properties asked) {
    return !ConfigDialect.POSTGRES.staysOnThisMachine(asked)
        && Stream.of("sslmode", "ssl").noneMatch(asked::containsKey);
  }

  static void addDefaults(Properties asked, Properties defaults) {
    if (isImposedOn(asked)) {
      defaults.setProperty("sslmode", VERIFIED);
    }
    if (VERIFIED.equals(asked.getProperty("sslmode", defaults.getProperty("sslmode")))
        && !hasOwnCertificates(asked)) {
      // Trust the issuers that Java trusts, as SQL Server's driver does.
      defaults.setProperty("sslfactory", DefaultJavaSSLFactory.class.getName());
    }
  }

  private static boolean hasOwnCertificates(Properties asked) {
    Path usual = Path.of(System.getProperty("user.home"), ".postgresql");
    return Stream.of("sslfactory", "sslrootcert", "sslcert", "sslkey").anyMatch(asked::containsKey)
        || Stream.of("root.crt", "postgresql.crt").map(usual::resolve).anyMatch(Files::exists);
  }
}
