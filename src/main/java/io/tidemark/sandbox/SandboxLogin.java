package io.tidemark.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.util.PasswordUtil;

/** The password that lets a sandbox's owner in, and nobody else. */
final class SandboxLogin {
  private static final int PASSWORD_BYTES = 24;
  private static final Pattern STORED = Pattern.compile("(?m):(\\p{XDigit}{48})$");

  private static final String ACCESS_RULES =
      """
      # The sandbox writes this file at each start.
      host all,replication all 127.0.0.1/32 scram-sha-256
      """;

  private final SandboxDirectory directory;
  private final String password;

  private SandboxLogin(SandboxDirectory directory, String password) {
    this.directory = directory;
    this.password = password;
  }

  /** With the password in the directory's file, or else a new one. */
  static SandboxLogin of(SandboxDirectory directory) throws IOException {
    return new SandboxLogin(
        directory, stored(directory.passwordFile()).orElseGet(SandboxLogin::generate));
  }

  String password() {
    return password;
  }

  /** The password's line names this server alone, so that no client offers it to another. */
  void writeFiles(int port) throws IOException {
    directory.writePrivately(directory.data().resolve("pg_hba.conf"), ACCESS_RULES);
    directory.writePrivately(
        directory.passwordFile(), "%s:%s:*:*:%s\n".formatted(Sandbox.HOST, port, password));
  }

  /**
   * Gives the password to the superuser, to the logins that shared its last one, and to those that
   * have none. It is one line, as the server's single-user mode reads it.
   */
  String statement() {
    return ("UPDATE pg_authid SET rolpassword = '%s' WHERE rolcanlogin AND (rolpassword IS NULL OR"
            + " rolpassword = (SELECT rolpassword FROM pg_authid WHERE rolname = '%s'))\n")
        .formatted(PasswordUtil.encodeScramSha256(password.toCharArray()), Sandbox.USER);
  }

  static Optional<String> stored(Path file) throws IOException {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    Matcher line = STORED.matcher(Files.readString(file));
    return line.find() ? Optional.of(line.group(1)) : Optional.empty();
  }

  private static String generate() {
    byte[] bytes = new byte[PASSWORD_BYTES];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
