package io.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.zonky.test.db.postgres.embedded.DefaultPostgresBinaryResolver;
import io.zonky.test.db.postgres.util.LinuxUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** Finds PostgreSQL's programs and runs them, as someone other than root, which they refuse. */
record PostgresPrograms(Path bin) {
  private static final String USER_NAME = System.getProperty("user.name");

  static PostgresPrograms locate(@Nullable Path installed) throws IOException {
    if (USER_NAME.equals("root") && !LinuxUtils.isUnshareAvailable()) {
      throw new SandboxException(
          "PostgreSQL does not run as root, and `unshare -U` is not available here. Run the sandbox"
              + " as another user.");
    }
    if (installed == null) {
      return new PostgresPrograms(unpackBundled().resolve("bin").toAbsolutePath());
    }
    for (String program : List.of("initdb", "postgres", "pg_ctl")) {
      if (!Files.isExecutable(installed.resolve(program))) {
        throw new SandboxException(
            "%s has no program %s. Name the bin directory of PostgreSQL 14 or later, such as /usr/lib/postgresql/15/bin."
                .formatted(installed, program));
      }
    }
    return new PostgresPrograms(installed.toAbsolutePath());
  }

  ProcessBuilder command(String program, List<String> arguments) {
    List<String> command = new ArrayList<>();
    // In a session of its own, the server outlives a Ctrl-C until its clients have finished.
    if (Files.isExecutable(Path.of("/usr/bin/setsid"))) {
      command.add("/usr/bin/setsid");
    }
    if (USER_NAME.equals("root")) {
      command.addAll(List.of("unshare", "-U"));
    }
    command.add(bin.resolve(program).toString());
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(bin.toFile()).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder.environment().put("LC_ALL", "C");
    return builder;
  }

  /** Runs a program to its end, and fails with its output unless it succeeds. */
  void run(String program, String... arguments) throws IOException {
    Process process = command(program, List.of(arguments)).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(program + " failed: " + output.strip());
    }
  }

  /** Unpacks once for each user and version. The final rename makes racing processes harmless. */
  private static synchronized Path unpackBundled() throws IOException {
    byte[] archive = bundledArchive();
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    Path home =
        temporary.resolve("tidemark-postgres-" + USER_NAME + "-" + UUID.nameUUIDFromBytes(archive));
    Path staging = Files.createTempDirectory(temporary, "tidemark-postgres-");
    try {
      if (!Files.exists(home)) {
        unpack(archive, staging);
        Files.move(staging, home, StandardCopyOption.ATOMIC_MOVE);
      } else if (!Files.getOwner(home, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(staging))) {
        throw new SandboxException(
            "%s belongs to another user, so its programs are not run. Remove it, or use --pg-bin."
                .formatted(home));
      }
    } catch (IOException e) {
      if (!Files.exists(home)) {
        throw e;
      }
    } finally {
      FileUtils.deleteDirectory(staging.toFile());
    }
    return home;
  }

  private static byte[] bundledArchive() throws IOException {
    String system =
        System.getProperty("os.name").startsWith("Mac") ? "Darwin" : System.getProperty("os.name");
    String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
    try (InputStream in = DefaultPostgresBinaryResolver.INSTANCE.getPgBinary(system, processor)) {
      return in.readAllBytes();
    } catch (IllegalStateException e) {
      throw new SandboxException(
          "No PostgreSQL is bundled for %s on %s. Install version 14 or later and name its bin directory with --pg-bin."
              .formatted(system, processor));
    }
  }

  private static void unpack(byte[] archive, Path directory) throws IOException {
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(new XZInputStream(new ByteArrayInputStream(archive)))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        Path file = directory.resolve(entry.getName());
        if (entry.isDirectory()) {
          continue;
        }
        Files.createDirectories(file.getParent());
        if (entry.isSymbolicLink()) {
          Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
        } else {
          Files.copy(tar, file);
          file.toFile().setExecutable(true);
        }
      }
    }
  }
}
