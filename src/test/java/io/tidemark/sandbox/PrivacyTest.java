package io.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.testing.Cli;
import io.tidemark.testing.Db;
import io.tidemark.testing.Manual;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestLogin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** These sandboxes have the product's own password and access rules. */
class PrivacyTest {
  @TempDir Path directory;

  @Test
  void onlyThePasswordInItsPrivateFolderLetsAnyoneIn() throws IOException {
    Path folder = directory.resolve("sandbox");
    String first;
    try (Sandbox sandbox = start(folder)) {
      assertPrivate(sandbox, folder);
      first = passwordIn(folder);
    }
    try (Sandbox sandbox = start(folder)) {
      assertThat(folder.resolve("pgpass"))
          .hasContent("127.0.0.1:" + sandbox.port() + ":*:*:" + first);
    }
    Files.delete(folder.resolve("pgpass"));
    try (Sandbox sandbox = start(folder)) {
      assertPrivate(sandbox, folder);
      assertRefused(as(sandbox, "postgres", first));
    }
  }

  @Test
  void aFolderOfAReleasedVersionKeepsItsDataAndLoginsAndIsClosedToOthers() throws IOException {
    try (Sandbox sandbox = start(directory)) {
      as(sandbox, "postgres", passwordIn(directory))
          .execute(
              "CREATE TABLE kept AS SELECT 7 AS n; GRANT SELECT ON kept TO PUBLIC",
              "CREATE ROLE reader LOGIN; CREATE ROLE guest LOGIN PASSWORD 'its own'",
              "ALTER ROLE postgres PASSWORD NULL");
    }
    // What `initdb --auth=trust` and the usual umask left.
    Files.delete(directory.resolve("pgpass"));
    Files.writeString(
        directory.resolve("pgdata/pg_hba.conf"),
        "local all all trust\nhost all,replication all 127.0.0.1/32 trust\n");
    setMode(directory, "rwxr-xr-x");
    setMode(directory.resolve("postgres.log"), "rw-r--r--");

    try (Sandbox sandbox = start(directory)) {
      assertPrivate(sandbox, directory);
      assertRefused(as(sandbox, "reader", ""));
      assertThat(as(sandbox, "reader", passwordIn(directory)).value("TABLE kept")).isEqualTo("7");
      assertThat(as(sandbox, "guest", "its+own").value("TABLE kept")).isEqualTo("7");
    }
  }

  @Test
  void aLoginThatEnableCreatesHasTheSandboxsPassword() throws IOException {
    try (Sandbox sandbox = start(directory)) {
      Sales.createTable(TestLogin.ownerOf(sandbox.passwordFile(), Sandbox.SOURCE));
      Files.writeString(directory.resolve("password"), sandbox.password());
      Path file =
          Files.writeString(
              directory.resolve("pipeline.yaml"),
              Manual.file("examples/sandbox.yaml")
                  .replace("5433", "" + sandbox.port())
                  .replace("username: postgres", "username: postgres\n  password-file: password"));

      Cli.run("enable", "--apply", "--login", "reader", "-f", file.toString()).exitsWith(0);

      assertRefused(as(sandbox, "reader", ""));
      assertThat(as(sandbox, "reader", sandbox.password()).value("SELECT current_user"))
          .isEqualTo("reader");
    }
  }

  @Test
  void aFolderWithOtherFilesKeepsItsModeUnlessAnyoneMayWriteToIt() throws IOException {
    Files.writeString(directory.resolve("notes.txt"), "mine");
    setMode(directory, "rwxrwxrwx");
    assertThatThrownBy(() -> start(directory))
        .hasMessageContainingAll("Every user can write to", "CHANGELOG.md");

    setMode(directory, "rwxr-xr-x");
    SandboxDirectory.acquire(directory).close();
    assertThat(mode(directory)).isEqualTo("rwxr-xr-x");
    assertThat(mode(directory.resolve("postgres.log"))).isEqualTo("rw-------");
  }

  private static void assertPrivate(Sandbox sandbox, Path folder) throws IOException {
    assertThat(mode(folder)).isEqualTo("rwx------");
    assertThat(mode(folder.resolve("pgpass"))).isEqualTo("rw-------");
    assertThat(mode(folder.resolve("postgres.log"))).isEqualTo("rw-------");
    assertRefused(as(sandbox, "postgres", ""));
    assertRefused(as(sandbox, "postgres", "postgres"));
    assertRefused(
        new Db(as(sandbox, "postgres", "").url() + "&replication=true&assumeMinServerVersion=14"));
    Db owner = as(sandbox, "postgres", passwordIn(folder));
    assertThat(owner.rows("SELECT DISTINCT auth_method FROM pg_hba_file_rules"))
        .containsExactly("scram-sha-256");
    assertThat(owner.value("SHOW unix_socket_directories")).isEmpty();
    assertThat(folder.resolve("postgres.log")).content().doesNotContain(passwordIn(folder));
  }

  private static void assertRefused(Db db) {
    assertThatThrownBy(() -> db.connect().close()).cause().hasMessageContaining("password");
  }

  private static Sandbox start(Path folder) {
    return Sandbox.start(SandboxOptions.in(folder).withFsync(false));
  }

  private static Db as(Sandbox sandbox, String user, String password) {
    return new Db(
        "jdbc:postgresql://127.0.0.1:%s/warehouse?user=%s&password=%s"
            .formatted(sandbox.port(), user, password));
  }

  private static String passwordIn(Path folder) throws IOException {
    return Files.readString(folder.resolve("pgpass")).strip().split(":", 5)[4];
  }

  private static String mode(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }

  private static void setMode(Path file, String mode) throws IOException {
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
  }
}
