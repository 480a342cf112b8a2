package io.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A sandbox's files, held against other sandboxes by a lock that ends with this process. */
record SandboxDirectory(Path root, FileChannel lock) implements AutoCloseable {
  /** Closing any channel on a file releases the whole process's lock, so none is opened twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private static final Set<PosixFilePermission> PRIVATE_FOLDER =
      PosixFilePermissions.fromString("rwx------");
  private static final Set<PosixFilePermission> PRIVATE_FILE =
      PosixFilePermissions.fromString("rw-------");
  private static final String DATA = "pgdata";
  private static final String LOG = "postgres.log";
  private static final String OWN_FILES =
      "sandbox\\.lock|postgres\\.log|pgdata(\\.new)?|pgpass(\\d+\\.tmp)?";

  static SandboxDirectory acquire(Path directory) throws IOException {
    Optional<SandboxDirectory> free = tryAcquire(directory);
    if (free.isEmpty()) {
      throw new SandboxException(
          "Another sandbox is running in %s. Stop it, or choose another directory."
              .formatted(directory.toRealPath()));
    }
    return free.get();
  }

  static Optional<SandboxDirectory> tryAcquire(Path directory) throws IOException {
    Path root = Files.createDirectories(directory).toRealPath();
    closeToOthers(root);
    synchronized (HELD) {
      if (!HELD.contains(root)) {
        FileChannel lock = FileChannel.open(root.resolve("sandbox.lock"), CREATE, WRITE);
        if (lock.tryLock() != null) {
          HELD.add(root);
          return Optional.of(new SandboxDirectory(root, lock));
        }
        lock.close();
      }
    }
    return Optional.empty();
  }

  /** A folder that has other files too is the user's, and so is its mode. */
  private static void closeToOthers(Path root) throws IOException {
    try (Stream<Path> files = Files.list(root)) {
      if (files.allMatch(file -> file.getFileName().toString().matches(OWN_FILES))) {
        Files.setPosixFilePermissions(root, PRIVATE_FOLDER);
      }
    }
    if (Files.getPosixFilePermissions(root).contains(PosixFilePermission.OTHERS_WRITE)) {
      throw new SandboxException(
          ("Every user can write to %s, and so could replace the sandbox's password. Give the"
                  + " sandbox a folder of its own. If you have upgraded, see \"The sandbox has a"
                  + " password\" in CHANGELOG.md.")
              .formatted(root));
    }
    Path log = root.resolve(LOG);
    FileChannel.open(log, Set.of(CREATE, WRITE), PosixFilePermissions.asFileAttribute(PRIVATE_FILE))
        .close();
    Files.setPosixFilePermissions(log, PRIVATE_FILE);
  }

  /** No reader sees a part of the text, and no other user any of it. */
  void writePrivately(Path file, String text) throws IOException {
    Path fresh = Files.createTempFile(file.getParent(), file.getFileName().toString(), ".tmp");
    Files.move(Files.writeString(fresh, text), file, StandardCopyOption.ATOMIC_MOVE);
  }

  Path passwordFile() {
    return passwordFile(root);
  }

  static Path passwordFile(Path root) {
    return root.resolve("pgpass");
  }

  Path data() {
    return root.resolve(DATA);
  }

  Path log() {
    return root.resolve(LOG);
  }

  String logFrom(long offset) throws IOException {
    try (InputStream in = Files.newInputStream(log())) {
      in.skipNBytes(offset);
      return new String(in.readAllBytes(), UTF_8).strip();
    }
  }

  /** Creates the cluster under another name first, so that a killed start leaves no half of one. */
  void initialize(PostgresPrograms programs, boolean fsync) throws IOException {
    if (!Files.exists(data())) {
      Path fresh = root.resolve("pgdata.new");
      FileUtils.deleteDirectory(fresh.toFile());
      programs.run(
          "initdb",
          "--pgdata=" + fresh,
          "--username=" + Sandbox.USER,
          "--auth=reject",
          "--encoding=UTF8",
          "--locale=C",
          fsync ? "--no-instructions" : "--no-sync");
      Files.move(fresh, data());
    }
    // A copied directory tends to lose the mode that PostgreSQL insists on.
    Files.setPosixFilePermissions(data(), PRIVATE_FOLDER);
  }

  /** The server that runs on this directory. A stale pid file can name any other process. */
  Optional<ProcessHandle> runningServer() throws IOException {
    return pidFileLines(root).stream()
        .limit(1)
        .filter(line -> line.matches("\\d+"))
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
        .filter(process -> process.info().command().orElse("").contains("postgres"))
        .filter(process -> process.info().commandLine().orElse("").contains("-D " + data() + " "))
        .findAny();
  }

  boolean serverIsReady() throws IOException {
    return portOnceReady(root).isPresent();
  }

  static Optional<Integer> portOnceReady(Path root) throws IOException {
    List<String> lines = pidFileLines(root);
    return lines.size() >= 8 && lines.get(7).startsWith("ready")
        ? Optional.of(Integer.parseInt(lines.get(3).strip()))
        : Optional.empty();
  }

  void removePidFile() throws IOException {
    Files.deleteIfExists(pidFile(root));
  }

  @Override
  public void close() throws IOException {
    synchronized (HELD) {
      if (lock.isOpen()) {
        lock.close();
        HELD.remove(root);
      }
    }
  }

  private static Path pidFile(Path root) {
    return root.resolve(DATA).resolve("postmaster.pid");
  }

  private static List<String> pidFileLines(Path root) throws IOException {
    try {
      return Files.readAllLines(pidFile(root), ISO_8859_1);
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }
}
