package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

/** The servers that the system properties choose; docs/development.md lists them. */
record Servers(Server source, Server warehouse) {
  private static Servers chosen;

  static synchronized Servers chosen() {
    if (chosen == null) {
      String only = property("tidemark.server.only");
      assertThat(only).as("tidemark.server.only").isIn("", "source", "warehouse");
      Server named = named(property("tidemark.server"));
      chosen =
          new Servers(
              only.equals("warehouse") ? new SandboxServer() : named,
              only.equals("source") ? new SandboxServer() : named);
    }
    return chosen;
  }

  private static Server named(String server) {
    if (server.isEmpty()) {
      return new SandboxServer();
    }
    if (server.equals("docker")) {
      return SqlServer.inContainer();
    }
    assertThat(server).as("tidemark.server, if it is not `docker`").startsWith("jdbc:sqlserver:");
    String password = System.getenv("TIDEMARK_SERVER_PASSWORD");
    assertThat(password).as("the environment variable TIDEMARK_SERVER_PASSWORD").isNotNull();
    TdsLogin login = new TdsLogin(server, password);
    String postgres = property("tidemark.server.babelfish");
    return postgres.isEmpty() ? new SqlServer(login) : new Babelfish(login, postgres);
  }

  private static String property(String name) {
    return System.getProperty(name, "");
  }
}
