package io.tidemark.config;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is, and where to find its password. It never holds the password itself.
 *
 * @param role {@code source} or {@code warehouse}, for messages
 */
public record Endpoint(
    String role,
    String url,
    @Nullable String username,
    @Nullable String passwordEnv,
    @Nullable String passwordFile)
    implements Serializable {

  /** The same database as another login. */
  public Endpoint as(String login, @Nullable String variable, @Nullable String file) {
    boolean hasPassword = variable != null || file != null;
    return new Endpoint(
        role, hasPassword ? dialect().forPassword(url) : url, login, variable, file);
  }

  public ConfigDialect dialect() {
    return ConfigDialect.of(url);
  }
}
