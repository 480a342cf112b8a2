package io.tidemark.jdbc;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;

/** Finds the password of a sandbox that runs in its default folder, below the working directory. */
final class SandboxPassword {
  private static final Path FOLDER = Path.of("sandbox");

  private SandboxPassword() {}

  /** Empty unless the driver's settings name that sandbox's address, and no other. */
  static Optional<String> forServerOf(Properties settings) {
    // While the sandbox is stopped, its port may be another server's.
    if (!settings.getProperty("PGHOST", "").matches("127\\.0\\.0\\.1|(?i)localhost")
        || !Files.exists(FOLDER.resolve("pgdata/postmaster.pid"))) {
      return Optional.empty();
    }
    String start = "127.0.0.1:" + settings.getProperty("PGPORT") + ":*:*:";
    try {
      return Files.readAllLines(FOLDER.resolve("pgpass")).stream()
          .filter(line -> line.startsWith(start))
          .map(line -> line.substring(start.length()))
          .findFirst();
    } catch (IOException e) {
      // It is someone else's sandbox, and the login's failure will say what is missing.
      return Optional.empty();
    }
  }
}
