package io.tidemark.sandbox;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The life of one PostgreSQL server process. */
final class PostgresServer implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(5);
  private static final int LAUNCH_ATTEMPTS = 25;

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "max_connections", "300",
          "max_replication_slots", "100",
          "max_wal_senders", "100",
          "max_wal_size", "2GB",
          "synchronous_commit", "on",
          "jit", "off",
          "log_checkpoints", "off");

  private static final Map<String, String> FIXED =
      Map.of(
          "listen_addresses", Sandbox.HOST,
          "unix_socket_directories", "",
          "wal_level", "logical",
          // SQL Server clusters a change table by LSN, so a range must not cost a scan of it all.
          "random_page_cost", "1.1",
          // Capture answers only between cycles, however long one takes.
          "wal_sender_timeout", "0",
          "lc_messages", "C");

  private final SandboxOptions options;
  private final PostgresPrograms programs;
  private final SandboxDirectory directory;
  private final SandboxLogin login;
  private int port;
  private @Nullable Process process;

  private PostgresServer(
      SandboxOptions options,
      PostgresPrograms programs,
      SandboxDirectory directory,
      SandboxLogin login) {
    this.login = login;
    this.options = options;
    this.programs = programs;
    this.directory = directory;
    this.port = options.port();
  }

  static PostgresServer start(SandboxOptions options) throws IOException {
    PostgresPrograms programs = PostgresPrograms.locate(options.pgBin());
    SandboxDirectory directory = SandboxDirectory.acquire(options.directory());
    PostgresServer server = null;
    try {
      directory.initialize(programs, options.fsync());
      server = new PostgresServer(options, programs, directory, SandboxLogin.of(directory));
      server.launch(true);
      return server;
    } catch (IOException | RuntimeException e) {
      try (directory) {
        if (server != null) {
          server.stop();
        }
      }
      throw e;
    }
  }

  String password() {
    return login.password();
  }

  Path passwordFile() {
    return directory.passwordFile();
  }

  int port() {
    return port;
  }

  void relaunch() throws IOException {
    launch(false);
  }

  private void launch(boolean first) throws IOException {
    // We hold the directory's lock, so a server that still runs here has lost its sandbox.
    if (directory.runningServer().isPresent()) {
      signalStop("fast");
    }
    port = checkFree(port);
    login.writeFiles(port);
    for (int attempt = 1; ; attempt++) {
      directory.removePidFile();
      long logStart = directory.log().toFile().length();
      if ((!first || setsPassword()) && becomesReady()) {
        return;
      }
      String log = directory.logFrom(logStart);
      // The children of a killed server take a moment to notice and let go of its memory.
      if (!log.contains("is still in use") || attempt == LAUNCH_ATTEMPTS) {
        throw new SandboxException("PostgreSQL did not start in " + directory.data() + ":\n" + log);
      }
      pause(200);
    }
  }

  /** In single-user mode, so that the server never listens without it. */
  private boolean setsPassword() throws IOException {
    List<String> arguments = new ArrayList<>(List.of("--single", "-c", "exit_on_error=on"));
    arguments.addAll(arguments());
    arguments.add(Sandbox.MAINTENANCE_DATABASE);
    Path input = directory.data().resolve("password.sql");
    directory.writePrivately(input, login.statement());
    try {
      return postgres(arguments).redirectInput(input.toFile()).start().onExit().join().exitValue()
          == 0;
    } finally {
      Files.delete(input);
    }
  }

  private ProcessBuilder postgres(List<String> arguments) {
    return programs
        .command("postgres", arguments)
        .redirectOutput(Redirect.appendTo(directory.log().toFile()));
  }

  void stop() {
    stop("fast");
  }

  void crash() {
    stop("immediate");
  }

  @Override
  public void close() {
    try (directory) {
      stop();
    } catch (IOException e) {
      throw new SandboxException("Could not release " + options.directory(), e);
    }
  }

  private void stop(String mode) {
    Process running = process;
    process = null;
    if (running == null || !running.isAlive()) {
      return;
    }
    try {
      signalStop(mode);
    } catch (IOException e) {
      // It is stuck, or its directory is gone. The log makes killing it safe.
      running.descendants().forEach(ProcessHandle::destroyForcibly);
      running.destroyForcibly();
    }
    running.onExit().join();
  }

  private void signalStop(String mode) throws IOException {
    programs.run(
        "pg_ctl", "stop", "--pgdata=" + directory.data(), "--mode=" + mode, "--timeout=60");
  }

  private List<String> arguments() {
    Map<String, String> settings = new TreeMap<>(DEFAULTS);
    settings.put("fsync", String.valueOf(options.fsync()));
    settings.put("full_page_writes", String.valueOf(options.fsync()));
    // The scripts read the server's zone from log_timezone, which no session can override.
    String zone = options.settings().get("timezone");
    if (zone != null) {
      settings.put("log_timezone", zone);
    }
    settings.putAll(options.settings());
    List<String> arguments = new ArrayList<>(List.of("-D", directory.data().toString()));
    // The last mention of a setting wins.
    for (Map<String, String> group :
        List.of(settings, FIXED, Map.of("port", String.valueOf(port)))) {
      group.forEach((name, value) -> arguments.addAll(List.of("-c", name + "=" + value)));
    }
    return arguments;
  }

  private boolean becomesReady() throws IOException {
    Process started = postgres(arguments()).start();
    process = started;
    long deadline = System.nanoTime() + START_LIMIT.toNanos();
    while (started.isAlive() && deadline - System.nanoTime() > 0) {
      if (directory.serverIsReady()) {
        return true;
      }
      pause(10);
    }
    return false;
  }

  private static int checkFree(int port) throws IOException {
    try (ServerSocket socket =
        new ServerSocket(port, 1, InetAddress.getAllByName(Sandbox.HOST)[0])) {
      return socket.getLocalPort();
    } catch (BindException e) {
      throw new SandboxException(
          "Cannot listen on port %s (%s). Choose another port, or 0 for a free one."
              .formatted(port, e.getMessage()));
    }
  }

  private static void pause(long millis) throws InterruptedIOException {
    try {
      TimeUnit.MILLISECONDS.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while PostgreSQL was starting");
    }
  }
}
