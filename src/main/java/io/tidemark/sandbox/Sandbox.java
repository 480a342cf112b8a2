package io.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A PostgreSQL server on loopback whose source databases look like SQL Server with CDC. */
public final class Sandbox implements AutoCloseable {
  public static final String SOURCE = "source";
  public static final String WAREHOUSE = "warehouse";
  public static final String USER = "postgres";
  public static final String HOST = "127.0.0.1";

  static final String MAINTENANCE_DATABASE = "postgres";

  private static final Logger LOG = LoggerFactory.getLogger(Sandbox.class);
  private static final String CDC_SCHEMA = "cdc";
  private static final List<String> IMITATION_SCRIPTS =
      List.of(
          "names",
          "catalog",
          "lsn-functions",
          "monitoring",
          "awkward",
          "enable-database",
          "change-functions",
          "enable-table",
          "cleanup",
          "snapshots",
          "administration");

  /** The server lets go of a replication slot a moment after its reader has gone. */
  private static final RetryPolicy<Object> UNTIL_SLOT_IS_FREE =
      RetryPolicy.builder()
          .handleIf(
              e -> e instanceof SQLException sql && Sql.OBJECT_IN_USE.equals(sql.getSQLState()))
          .withDelay(Duration.ofMillis(20))
          .withMaxRetries(500)
          .build();

  private final SandboxOptions options;
  private final PostgresServer server;
  private final Map<String, Capture> captures = new HashMap<>();

  /** The sources that have got the option. A restart of the server keeps what they chose since. */
  private final Set<String> configured = new HashSet<>();

  private final ScheduledExecutorService cleaner =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "sandbox-cleanup");
            thread.setDaemon(true);
            return thread;
          });

  private Sandbox(SandboxOptions options, PostgresServer server) {
    this.options = options;
    this.server = server;
  }

  /**
   * Starts the server and returns once {@code source} and {@code warehouse} are ready. The caller
   * closes it, from a shutdown hook if need be; a server left behind is ended by the next start.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  public static Sandbox start(SandboxOptions options) {
    Sandbox sandbox;
    try {
      sandbox = new Sandbox(options, PostgresServer.start(options));
    } catch (IOException e) {
      throw new SandboxException("The sandbox could not start in " + options.directory(), e);
    }
    try {
      sandbox.openDatabases();
    } catch (RuntimeException e) {
      sandbox.close();
      throw e;
    }
    sandbox.cleaner.scheduleWithFixedDelay(sandbox::cleanUp, 1, 1, TimeUnit.HOURS);
    return sandbox;
  }

  public int port() {
    return server.port();
  }

  /** The URL names the user, and leaves out the password. */
  public String jdbcUrl(String database) {
    return jdbcUrl(port(), database);
  }

  static String jdbcUrl(int port, String database) {
    return "jdbc:postgresql://%s:%s/%s?user=%s"
        .formatted(HOST, port, URLEncoder.encode(database, UTF_8), USER);
  }

  public String password() {
    return server.password();
  }

  /** It has the password in libpq's format, for {@code PGPASSFILE}. */
  public Path passwordFile() {
    return server.passwordFile();
  }

  /** Adds an empty source database with its own capture. Waits for open writing transactions. */
  public synchronized void createSource(String name) {
    createDatabase(name);
    openSource(name);
  }

  /** The names of the source databases, which a restart keeps. */
  public synchronized List<String> sources() {
    return captures.keySet().stream().sorted().toList();
  }

  public synchronized void createWarehouse(String name) {
    createDatabase(name);
  }

  /** Drops a database, if it exists, and ends its sessions. */
  public synchronized void drop(String name) {
    configured.remove(name);
    Capture capture = captures.remove(name);
    if (capture != null) {
      capture.close();
    }
    try (Connection admin = connect(MAINTENANCE_DATABASE)) {
      Sql.strings(
          admin,
          "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE database = ?",
          name);
      String drop = "DROP DATABASE IF EXISTS " + quote(admin, name) + " WITH (FORCE)";
      Failsafe.with(UNTIL_SLOT_IS_FREE).run(() -> Sql.execute(admin, drop));
    } catch (SQLException | FailsafeException e) {
      throw new SandboxException("Could not drop database " + name, e);
    }
  }

  /** Shuts the server down cleanly and starts it again on the same port. */
  public synchronized void restartServer() {
    stopCaptures();
    server.stop();
    resume();
  }

  /** Ends the server at once, in the middle of whatever it is doing, and has it recover. */
  public synchronized void crashAndRestartServer() {
    server.crash();
    stopCaptures();
    resume();
  }

  @Override
  public synchronized void close() {
    cleaner.shutdownNow();
    stopCaptures();
    server.close();
  }

  private void resume() {
    try {
      server.relaunch();
    } catch (IOException e) {
      throw new SandboxException("The sandbox could not restart", e);
    }
    openDatabases();
  }

  private synchronized void openDatabases() {
    try (Connection admin = connect(MAINTENANCE_DATABASE)) {
      List<String> existing = Sql.strings(admin, "SELECT datname FROM pg_database");
      for (String name : List.of(SOURCE, WAREHOUSE)) {
        if (!existing.contains(name)) {
          createDatabase(name);
        }
      }
      Sql.strings(
              admin,
              "SELECT database FROM pg_replication_slots WHERE starts_with(slot_name,"
                  + " 'cdc_capture_') UNION SELECT ?",
              SOURCE)
          .forEach(this::openSource);
    } catch (SQLException e) {
      throw new SandboxException("Could not open the sandbox's databases", e);
    }
  }

  private void createDatabase(String name) {
    try (Connection admin = connect(MAINTENANCE_DATABASE)) {
      Sql.execute(admin, "CREATE DATABASE " + quote(admin, name));
    } catch (SQLException e) {
      throw new SandboxException("Could not create database " + name, e);
    }
  }

  private void openSource(String name) {
    try (Connection connection = connect(name)) {
      Capture.install(connection, CDC_SCHEMA);
      Sql.installSchema(connection, "sys", IMITATION_SCRIPTS, Map.of());
      if (configured.add(name)) {
        Sql.execute(connection, "CALL sys.sp_set_awkward(" + options.awkward() + ")");
      }
      captures.put(
          name,
          Capture.start(ownUrl(name), CDC_SCHEMA, options.pollInterval(), options.dummyInterval()));
    } catch (SQLException e) {
      throw new SandboxException("Could not prepare database " + name + " for capture", e);
    }
  }

  private void stopCaptures() {
    captures.values().forEach(Capture::close);
    captures.clear();
  }

  private void cleanUp() {
    for (String source : sources()) {
      try (Connection connection = connect(source)) {
        Sql.execute(connection, "CALL sys.sp_cdc_cleanup_job()");
      } catch (SQLException e) {
        LOG.warn("Cleanup of {} failed and will run again in an hour: {}", source, e.getMessage());
      }
    }
  }

  private Connection connect(String database) throws SQLException {
    return DriverManager.getConnection(ownUrl(database));
  }

  /** Should the server die, whatever takes its port cannot ask for the password itself. */
  private String ownUrl(String database) {
    return jdbcUrl(database) + "&requireAuth=scram-sha-256&password=" + password();
  }

  private static String quote(Connection connection, String name) throws SQLException {
    return connection.unwrap(PGConnection.class).escapeIdentifier(name);
  }
}
