package io.tidemark.sandbox;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to run a sandbox.
 *
 * @param directory holds the databases; created if missing
 * @param port on loopback, or 0 for any free one
 * @param pgBin the programs of an installed PostgreSQL, or null for the bundled one
 * @param fsync whether the data must also survive a power cut
 * @param pollInterval the pause between capture cycles
 * @param dummyInterval how long the log may be idle before it gets a dummy entry
 * @param awkward whether each source starts with {@code sys.sp_set_awkward} on
 * @param settings further PostgreSQL settings
 */
public record SandboxOptions(
    Path directory,
    int port,
    @Nullable Path pgBin,
    boolean fsync,
    Duration pollInterval,
    Duration dummyInterval,
    boolean awkward,
    Map<String, String> settings) {

  public SandboxOptions {
    if (port < 0 || port > 65_535) {
      throw new SandboxException(
          "The port must be from 1 to 65535, or 0 for a free one, not " + port + ".");
    }
    if (pollInterval.toMillis() < 1 || dummyInterval.toMillis() < 1) {
      throw new SandboxException("The poll and dummy-entry intervals must be at least 1 ms.");
    }
    settings = Map.copyOf(settings);
  }

  /** The defaults: a free port, the bundled PostgreSQL, fsync on, 100 ms polls, 1 s dummies. */
  public static SandboxOptions in(Path directory) {
    return new SandboxOptions(
        directory, 0, null, true, Duration.ofMillis(100), Duration.ofSeconds(1), false, Map.of());
  }

  public SandboxOptions withPort(int port) {
    return new SandboxOptions(
        directory, port, pgBin, fsync, pollInterval, dummyInterval, awkward, settings);
  }

  public SandboxOptions withPgBin(@Nullable Path pgBin) {
    return new SandboxOptions(
        directory, port, pgBin, fsync, pollInterval, dummyInterval, awkward, settings);
  }

  public SandboxOptions withFsync(boolean fsync) {
    return new SandboxOptions(
        directory, port, pgBin, fsync, pollInterval, dummyInterval, awkward, settings);
  }

  public SandboxOptions withPollInterval(Duration pollInterval) {
    return new SandboxOptions(
        directory, port, pgBin, fsync, pollInterval, dummyInterval, awkward, settings);
  }

  public SandboxOptions withDummyInterval(Duration dummyInterval) {
    return new SandboxOptions(
        directory, port, pgBin, fsync, pollInterval, dummyInterval, awkward, settings);
  }

  public SandboxOptions withAwkward(boolean awkward) {
    return new SandboxOptions(
        directory, port, pgBin, fsync, pollInterval, dummyInterval, awkward, settings);
  }

  public SandboxOptions withSetting(String name, String value) {
    Map<String, String> extended = new HashMap<>(settings);
    extended.put(name.toLowerCase(Locale.ROOT), value);
    return new SandboxOptions(
        directory, port, pgBin, fsync, pollInterval, dummyInterval, awkward, extended);
  }
}
