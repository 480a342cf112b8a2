package io.tidemark.cli;

import io.tidemark.config.Endpoint;
import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The login for commands that need more rights on the source than the pipeline has. */
final class AdminOptions {
  @Option(
      names = "--admin-user",
      paramLabel = "NAME",
      description = "Connect as this login instead of the pipeline's.")
  private @Nullable String adminUser;

  @Option(
      names = "--admin-password-env",
      paramLabel = "VARIABLE",
      description = "The environment variable that holds its password.")
  private @Nullable String adminPasswordEnv;

  @Option(
      names = "--admin-password-file",
      paramLabel = "FILE",
      description = "The file that holds its password.")
  private @Nullable String adminPasswordFile;

  /** Connects to the source as the administrator, or as the pipeline's login if none is named. */
  Database source(FeedConfig config) {
    Endpoint source = config.source();
    if (adminPasswordEnv != null && adminPasswordFile != null) {
      throw Errors.usage("Give --admin-password-env or --admin-password-file, not both.");
    }
    if (adminUser != null) {
      source = source.as(adminUser, adminPasswordEnv, adminPasswordFile);
    } else if (adminPasswordEnv != null || adminPasswordFile != null) {
      throw Errors.usage("Name the login that the password belongs to, with --admin-user.");
    }
    return new Database(source, config.tuning());
  }
}
