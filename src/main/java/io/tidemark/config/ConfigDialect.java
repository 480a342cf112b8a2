package io.tidemark.config;

import static java.util.function.Predicate.not;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.postgresql.Driver;

/** How each kind of server reads what a pipeline file says: its URL, and literals. */
public enum ConfigDialect {
  SQL_SERVER,
  POSTGRES;

  private static final String HOST = "[^\\s;:/?,&=\\\\]*+";
  private static final String POSTGRES_HOST = "(?:\\[[^\\]/]++]|" + HOST + ")(?::\\d{1,5})?";

  /** Also matches an empty host, which both drivers take for this machine. */
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)|localhost|127(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}|\\[?::1]?");

  private static final Pattern MODE_WITHOUT_PASSWORD =
      Pattern.compile("(?i)ActiveDirectory(ManagedIdentity|MSI|Default|Integrated|Interactive)");

  /** PostgreSQL turns these into the clock's date wherever it expects one. */
  private static final Pattern CLOCK_LITERAL =
      Pattern.compile("(?i)'\\s*(now|today|tomorrow|yesterday)\\b[\\s\\d:]*'");

  /** Throws IllegalArgumentException for a URL of any other driver. */
  public static ConfigDialect of(String url) {
    for (ConfigDialect dialect : values()) {
      if (url.startsWith(dialect.exampleUrl().replaceFirst("//.*", ""))) {
        return dialect;
      }
    }
    throw new IllegalArgumentException(
        "It must start with jdbc:sqlserver: or jdbc:postgresql:, in lower case. Write it like %s or %s."
            .formatted(SQL_SERVER.exampleUrl(), POSTGRES.exampleUrl()));
  }

  String exampleUrl() {
    return switch (this) {
      case SQL_SERVER -> "jdbc:sqlserver://host:1433;databaseName=Sales";
      case POSTGRES -> "jdbc:postgresql://host:5432/sales";
    };
  }

  String urlPattern() {
    return switch (this) {
      case SQL_SERVER ->
          "jdbc:sqlserver:// *+" + HOST + "(?:\\\\[^;:/?,]++)?(?:: *+\\d{1,5})? *+(?:;(?s:.*))?";
      case POSTGRES ->
          "jdbc:postgresql:(?://%1$s(?:,%1$s)*+/[^/?;]*+|//?|[^/?;:]*+)(?:\\?.*)?"
              .formatted(POSTGRES_HOST);
    };
  }

  /** The URL's settings merged with the given ones, as the driver itself reads them. */
  public Properties settings(String url, Properties given) throws SQLException {
    return switch (this) {
      case SQL_SERVER -> {
        Properties settings = new Properties();
        for (DriverPropertyInfo setting : new SQLServerDriver().getPropertyInfo(url, given)) {
          settings.setProperty(setting.name, Objects.requireNonNullElse(setting.value, ""));
        }
        yield settings;
      }
      case POSTGRES -> Objects.requireNonNullElse(Driver.parseURL(url, given), given);
    };
  }

  /** Whether every host in these {@link #settings} is this machine, by its spelling alone. */
  public boolean staysOnThisMachine(Properties settings) {
    Stream<String> hosts =
        switch (this) {
          case SQL_SERVER ->
              Stream.concat(
                  Stream.of(settings.getProperty("serverName", "")),
                  Stream.of(settings.getProperty("failoverPartner", ""))
                      .filter(not(String::isEmpty)));
          case POSTGRES -> Stream.of(settings.getProperty("PGHOST", "").split(",", -1));
        };
    return hosts.allMatch(LOOPBACK.asMatchPredicate());
  }

  /**
   * The URL to use for a login with a password. If it asks for a mode of authentication that takes
   * no password, that mode is overridden.
   */
  public String forPassword(String url) {
    try {
      boolean takesNone =
          this == SQL_SERVER
              && MODE_WITHOUT_PASSWORD
                  .matcher(settings(url, new Properties()).getProperty("authentication"))
                  .matches();
      // A later setting beats an earlier.
      return takesNone ? url + ";authentication=SqlPassword" : url;
    } catch (SQLException e) {
      throw new IllegalArgumentException(e);
    }
  }

  void requireReadableProperties(String url) {
    // PostgreSQL's driver would log the part of the URL that it cannot read, so its URLs are only
    // checked at login.
    if (this != POSTGRES) {
      try {
        settings(url, new Properties());
      } catch (SQLException e) {
        throw new IllegalArgumentException(
            "It has a property that its driver cannot read. Write each as ;name=value, like %s, and put a value that has ; or = in {braces}."
                .formatted(exampleUrl()));
      }
    }
  }

  /** Names the literals in an expression that the server would read as the clock, if any. */
  Optional<String> clockLiterals(String sql) {
    return switch (this) {
      case SQL_SERVER -> Optional.empty();
      case POSTGRES ->
          Optional.of("On PostgreSQL, a literal such as 'now' or 'today'")
              .filter(words -> CLOCK_LITERAL.matcher(sql).find());
    };
  }
}
