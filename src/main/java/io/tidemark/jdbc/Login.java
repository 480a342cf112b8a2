package io.tidemark.jdbc;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.tidemark.config.ConfigDialect;
import io.tidemark.config.Endpoint;
import io.tidemark.config.SavedText;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.core.SocketFactoryFactory;

/** What a driver is told for one connection: the user's URL, our defaults, and our sockets. */
final class Login {
  private static final String APPLICATION = "tidemark";
  private static final int LONGEST_DEFAULT_SECONDS = 30;

  private final Properties properties = new Properties();
  private final long seconds;
  private final boolean impatient;
  private final Wire wire;
  private final Class<?> driverFinder;
  private String url;

  /**
   * An {@code impatient} login keeps to {@code timeout} even if a SQL Server URL has a longer
   * loginTimeout.
   */
  Login(Endpoint endpoint, Duration timeout, boolean impatient, Wire wire, Class<?> driverFinder) {
    this.driverFinder = driverFinder;
    this.url = endpoint.url();
    this.seconds = Math.max(1, Math.min(LONGEST_DEFAULT_SECONDS, timeout.toSeconds()));
    this.impatient = impatient;
    this.wire = wire;
    if (endpoint.username() != null) {
      properties.setProperty("user", endpoint.username());
    }
    password(endpoint).ifPresent(password -> properties.setProperty("password", password));
  }

  String url() {
    return url;
  }

  Properties properties() {
    return properties;
  }

  /** For this driver, properties beat the URL, and in the URL a later setting beats an earlier. */
  void forSqlServer() throws SQLException {
    url =
        url.replaceFirst(
            ";|$", ";applicationName=" + APPLICATION + ";loginTimeout=" + seconds + ";");
    if (impatient) {
      properties.setProperty("loginTimeout", Long.toString(seconds));
    }
    Properties asked = ConfigDialect.of(url).settings(url, properties);
    // This bounds each read of the login; each statement then sets its own.
    properties.setProperty("socketTimeout", millis(asked.getProperty("loginTimeout")));
    // A silent reconnect could put the two gap tests of one read on different servers.
    properties.setProperty("connectRetryCount", "0");
    // Otherwise the driver holds a whole result, or many rows of it, in memory.
    properties.setProperty("responseBuffering", "adaptive");
    properties.setProperty("selectMethod", "direct");
    if (mayUseOurSockets(SQLServerDriver.class)) {
      SocketFactory users =
          usersFactory(
              asked.getProperty("socketFactoryClass"),
              asked.getProperty("socketFactoryConstructorArg"));
      properties.setProperty("socketFactoryClass", WireFactory.class.getName());
      properties.setProperty("socketFactoryConstructorArg", wire.offer(users));
    }
  }

  /** For this driver, the URL beats properties, and in it a later setting beats an earlier. */
  void forPostgres() throws SQLException {
    properties.setProperty("ApplicationName", APPLICATION);
    properties.setProperty("connectTimeout", Long.toString(seconds));
    // This bounds each read of the login; each statement then sets its own.
    properties.setProperty("socketTimeout", Long.toString(seconds));
    properties.setProperty("tcpKeepAlive", "true");
    // Otherwise an error would quote the rows that were sent.
    properties.setProperty("logServerErrorDetail", "false");
    Properties asked = Driver.parseURL(url, properties);
    if (asked == null) {
      return;
    }
    PostgresTls.addDefaults(asked, properties);
    if (!properties.containsKey("password")) {
      SandboxPassword.forServerOf(asked).ifPresent(this::proveWithoutSending);
    }
    if (mayUseOurSockets(Driver.class)) {
      SocketFactory users =
          asked.containsKey("socketFactory") ? SocketFactoryFactory.getSocketFactory(asked) : null;
      url +=
          "%ssocketFactory=%s&socketFactoryArg=%s"
              .formatted(
                  url.contains("?") ? "&" : "?", WireFactory.class.getName(), wire.offer(users));
    }
  }

  /** With SCRAM, a server that has taken a killed sandbox's port does not learn its password. */
  private void proveWithoutSending(String password) {
    properties.setProperty("password", password);
    properties.setProperty("requireAuth", "scram-sha-256,none");
  }

  /** A login timeout that is no number is left for the driver to refuse. */
  private String millis(String loginTimeout) {
    long limit = loginTimeout.matches("[1-9]\\d{0,4}") ? Long.parseLong(loginTimeout) : seconds;
    return Long.toString(Duration.ofSeconds(limit).toMillis());
  }

  private static @Nullable SocketFactory usersFactory(String className, String argument)
      throws SQLException {
    if (className.isEmpty()) {
      return null;
    }
    try {
      Class<? extends SocketFactory> type =
          Class.forName(className, false, SQLServerDriver.class.getClassLoader())
              .asSubclass(SocketFactory.class);
      return argument.isEmpty()
          ? type.getConstructor().newInstance()
          : type.getConstructor(String.class).newInstance(argument);
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw new SQLException(
          "The socketFactoryClass %s cannot be created: %s"
              .formatted(className, Objects.requireNonNullElse(e.getCause(), e)),
          e);
    }
  }

  private boolean mayUseOurSockets(Class<?> driver) {
    return WireFactory.isVisibleTo(driver) && WireFactory.isVisibleTo(driverFinder);
  }

  /**
   * Reads the password. That happens only where the connection is made, so that it is never in the
   * job graph.
   */
  private static Optional<String> password(Endpoint endpoint) {
    String variable = endpoint.passwordEnv();
    if (variable != null) {
      String password = System.getenv(variable);
      if (password == null) {
        throw noPassword(endpoint, "password-env", "an environment variable that is not set");
      }
      return Optional.of(password);
    }
    String file = endpoint.passwordFile();
    if (file == null) {
      return Optional.empty();
    }
    try {
      byte[] bytes = Files.readAllBytes(Path.of(file));
      String text = SavedText.decode(bytes, "The password file of the " + endpoint.role());
      // Editors add a last line break, which is no part of the password.
      return Optional.of(text.replaceAll("[\r\n]+$", ""));
    } catch (NoSuchFileException | InvalidPathException e) {
      throw noPassword(endpoint, "password-file", "a file that does not exist");
    } catch (CharacterCodingException e) {
      throw noPassword(endpoint, "password-file", "a file that is not UTF-8 text");
    } catch (IOException e) {
      throw noPassword(endpoint, "password-file", "a file that this user cannot read");
    }
  }

  /**
   * The message leaves out the variable's or file's name, in case the user typed the password
   * there.
   */
  private static TidemarkException noPassword(Endpoint endpoint, String key, String place) {
    return new TidemarkException(
        ErrorCode.BAD_PIPELINE,
        ("No password for the %s: `%s`, or the option in its stead, names %s. It must say where the"
             + " password is, and not be the password. On a cluster, every TaskManager needs it.")
            .formatted(endpoint.role(), key, place));
  }
}
