package io.tidemark.config;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is. It names the password's place and never holds the password.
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

  public ConfigDialect dialect() {
    return ConfigDialect.of(url);
  }
}
