package io.tidemark.config;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks a URL's form, and that it holds no secret. Later messages show a URL that passes. */
final class JdbcUrl {
  private static final int MAX_LENGTH = 2000;
  private static final int MAX_PORT = 65_535;

  private static final String SQL_SERVER_EXAMPLE = "jdbc:sqlserver://host:1433;databaseName=Sales";
  private static final String POSTGRES_EXAMPLE = "jdbc:postgresql://host:5432/sales";

  private static final String HOST = "[^\\s;:/?,&=\\\\]*+";
  private static final Pattern SQL_SERVER =
      Pattern.compile(
          "jdbc:sqlserver:// *+" + HOST + "(?:\\\\[^;:/?,]++)?(?:: *+\\d{1,5})? *+(?:;(?s:.*))?");
  private static final String POSTGRES_HOST = "(?:\\[[^\\]/]++]|" + HOST + ")(?::\\d{1,5})?";
  private static final Pattern POSTGRES =
      Pattern.compile(
          "jdbc:postgresql:(?://%1$s(?:,%1$s)*+/[^/?;]*+|//?|[^/?;:]*+)(?:\\?.*)?"
              .formatted(POSTGRES_HOST));

  private static final Pattern HOSTS = Pattern.compile("^jdbc:\\w++://[^;/?&=]*+");
  private static final Pattern PORT = Pattern.compile(":\\s*+(\\d{1,5})\\s*+(?:,|$)");
  private static final Pattern ESCAPE = Pattern.compile("%(?:25)*(\\p{XDigit}{2})");

  /**
   * The endings of the drivers' properties that hold secrets, such as trustStorePassword; or the
   * plain word where a property starts, whatever was typed in place of its equals sign.
   */
  private static final Pattern SECRET_PROPERTY =
      Pattern.compile(
          "(?i)[a-z]{0,30}(?:password|passwd|pwd|secret|token|ProviderClientKey)(?=\\s*+[=:])"
              + "|(?<=[;?&]\\s?)(?:password|passwd|pwd|pass)(?![a-z])");

  private static final Pattern USER_BEFORE_HOST = Pattern.compile("^[^/]*+//(?:[^=]*|[^;?]*)@");

  private JdbcUrl() {}

  /** Returns the URL. Throws IllegalArgumentException, whose message shows none of its values. */
  static String check(String url) {
    if (url.length() > MAX_LENGTH) {
      throw refuse("has more than " + MAX_LENGTH + " characters. Shorten it.");
    }
    boolean sqlServer = url.startsWith("jdbc:sqlserver:");
    if (!sqlServer && !url.startsWith("jdbc:postgresql:")) {
      throw refuse(
          "must start with jdbc:sqlserver: or jdbc:postgresql:, in lower case. Write it like %s or %s."
              .formatted(SQL_SERVER_EXAMPLE, POSTGRES_EXAMPLE));
    }
    requireNoSecret(url);
    if (!(sqlServer ? SQL_SERVER : POSTGRES).matcher(url).matches() || !hasValidPorts(url)) {
      throw refuse(
          "does not have the form that its driver reads. Write it like %s, with a port from 1 to %s."
              .formatted(sqlServer ? SQL_SERVER_EXAMPLE : POSTGRES_EXAMPLE, MAX_PORT));
    }
    if (sqlServer) {
      requireReadableProperties(url);
    }
    return url;
  }

  private static void requireNoSecret(String url) {
    String decoded =
        ESCAPE
            .matcher(url)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(escape.group(1), 16))));
    // A host may be called "secret", and have a colon after it.
    Matcher secret = SECRET_PROPERTY.matcher(HOSTS.matcher(decoded).replaceFirst(""));
    if (secret.find()) {
      throw refuse(
          "has a secret in its `%s` property, and the URL travels in the job graph. Remove it. %s"
              .formatted(secret.group(), fixFor(secret.group())));
    }
    if (USER_BEFORE_HOST.matcher(url).find()) {
      throw refuse(
          "has a login before an @, and the URL travels in the job graph. Move the user to"
              + " `username`. "
              + Endpoints.PASSWORD_FIX);
    }
  }

  private static String fixFor(String property) {
    return switch (property.toLowerCase(Locale.ROOT)) {
      case "password", "passwd", "pwd", "pass", "aadsecureprincipalsecret" ->
          Endpoints.PASSWORD_FIX;
      case "truststorepassword" ->
          "Use the JVM's trust store, or a trust store that needs no password.";
      default ->
          "Use a key file that needs no password, Kerberos, a managed identity, or a login with"
              + " `password-env`.";
    };
  }

  private static boolean hasValidPorts(String url) {
    return HOSTS
        .matcher(url)
        .results()
        .flatMap(hosts -> PORT.matcher(hosts.group()).results())
        .mapToInt(port -> Integer.parseInt(port.group(1)))
        .allMatch(port -> port >= 1 && port <= MAX_PORT);
  }

  private static void requireReadableProperties(String url) {
    try {
      new SQLServerDriver().getPropertyInfo(url, new Properties());
    } catch (SQLException e) {
      throw refuse(
          "has a property that its driver cannot read. Write each as ;name=value, like "
              + SQL_SERVER_EXAMPLE
              + ", and put a value that has ; or = in {braces}.");
    }
  }

  private static IllegalArgumentException refuse(String problem) {
    return new IllegalArgumentException("It " + problem);
  }
}
