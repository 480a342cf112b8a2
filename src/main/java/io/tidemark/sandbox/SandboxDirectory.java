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
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.FileUtils;

/** A sandbox's files, held against other sandboxes by a lock that ends with this process. */
record SandboxDirectory(Path root, FileChannel lock) implements AutoCloseable {
  /** Closing any channel on a file releases the whole process's lock, so none is opened twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  static SandboxDirectory acquire(Path directory) throws IOException {
    Path root = Files.createDirectories(directory).toRealPath();
    synchronized (HELD) {
      if (!HELD.contains(root)) {
        FileChannel lock = FileChannel.open(root.resolve("sandbox.lock"), CREATE, WRITE);
        if (lock.tryLock() != null) {
          HELD.add(root);
          return new SandboxDirectory(root, lock);
        }
        lock.close();
      }
    }
    throw new SandboxException(
        "Another sandbox is running in " + root + ". Stop it, or choose another directory.");
  }

  Path data() {
    return root.resolve("pgdata");
  }

  Path log() {
    return root.resolve("postgres.log");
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
          "--auth=trust",
          "--encoding=UTF8",
          "--locale=C",
          fsync ? "--no-instructions" : "--no-sync");
      Files.move(fresh, data());
    }
    // A copied directory tends to lose the mode that PostgreSQL insists on.
    Files.setPosixFilePermissions(data(), PosixFilePermissions.fromString("rwx------"));
  }

  /** The server that runs on this directory. A stale pid file can name any other process. */
  Optional<ProcessHandle> runningServer() throws IOException {
    return pidFileLines().stream()
        .limit(1)
        .filter(line -> line.matches("\\d+"))
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
        .filter(process -> process.info().command().orElse("").contains("postgres"))
        .filter(process -> process.info().commandLine().orElse("").contains("-D " + data() + " "))
        .findAny();
  }

  boolean serverIsReady() throws IOException {
    List<String> lines = pidFileLines();
    return lines.size() >= 8 && lines.get(7).startsWith("ready");
  }

  void removePidFile() throws IOException {
    Files.deleteIfExists(pidFile());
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

  private Path pidFile() {
    return data().resolve("postmaster.pid");
  }

  private List<String> pidFileLines() throws IOException {
    try {
      return Files.readAllLines(pidFile(), ISO_8859_1);
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }
}
