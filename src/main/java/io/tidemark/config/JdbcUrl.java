package io.tidemark.config;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks that a URL is well formed and holds no secret, so that later messages can safely show it.
 */
final class JdbcUrl {
  private static final int MAX_LENGTH = 2000;
  private static final int MAX_PORT = 65_535;

  private static final Pattern HOSTS = Pattern.compile("^jdbc:\\w++://[^;/?&=]*+");
  private static final Pattern PORT = Pattern.compile(":\\s*+(\\d{1,5})\\s*+(?:,|$)");
  private static final Pattern ESCAPE = Pattern.compile("%(?:25)*(\\p{XDigit}{2})");

  /**
   * Matches a property whose name ends like that of a secret, such as trustStorePassword. It also
   * matches a bare word such as "password" at the start of a property, in case its equals sign was
   * mistyped.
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
    ConfigDialect dialect = ConfigDialect.of(url);
    requireNoSecret(url);
    if (!url.matches(dialect.urlPattern()) || !hasValidPorts(url)) {
      throw refuse(
          "does not have the form that its driver reads. Write it like %s, with a port from 1 to %s."
              .formatted(dialect.exampleUrl(), MAX_PORT));
    }
    dialect.requireReadableProperties(url);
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
    // The hosts are left out, because secret:1433 would look like a property.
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
              + EndpointReader.PASSWORD_FIX);
    }
  }

  private static String fixFor(String property) {
    return switch (property.toLowerCase(Locale.ROOT)) {
      case "password", "passwd", "pwd", "pass", "aadsecureprincipalsecret" ->
          EndpointReader.PASSWORD_FIX;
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

  private static IllegalArgumentException refuse(String problem) {
    return new IllegalArgumentException("It " + problem);
  }
}
