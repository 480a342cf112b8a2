package io.tidemark.sandbox;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The way into a sandbox that another process runs. */
public final class RunningSandbox {
  private final int port;
  private final String password;

  private RunningSandbox(int port, String password) {
    this.port = port;
    this.password = password;
  }

  /** Empty unless a sandbox holds that folder, and its server takes connections. */
  public static Optional<RunningSandbox> in(Path folder) {
    try {
      Optional<SandboxDirectory> free = SandboxDirectory.tryAcquire(folder);
      if (free.isPresent()) {
        free.get().close();
        return Optional.empty();
      }
      Optional<Integer> port = SandboxDirectory.portOnceReady(folder);
      return SandboxLogin.stored(SandboxDirectory.passwordFile(folder))
          .flatMap(password -> port.map(number -> new RunningSandbox(number, password)));
    } catch (IOException e) {
      throw new SandboxException("The sandbox in " + folder + " cannot be read", e);
    }
  }

  public int port() {
    return port;
  }

  public String jdbcUrl(String database) {
    return Sandbox.jdbcUrl(port, database);
  }

  public String password() {
    return password;
  }
}
