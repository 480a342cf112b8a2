package io.tidemark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.config.ConfigDialect;
import io.tidemark.config.Endpoint;
import io.tidemark.model.TidemarkException;
import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Db;
import io.tidemark.testing.LoopbackTls;
import io.tidemark.testing.SharedSandbox;
import io.tidemark.testing.TcpProxy;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Properties;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a login to PostgreSQL insists on when its URL says nothing. */
class PostgresLoginTest {
  /** It is 127.0.0.1 to Java, and another host to Tidemark, which goes by the usual spellings. */
  private static final String ELSEWHERE = "127.1";

  private static final String STEP = "\"PostgreSQL is verified by TLS\" in CHANGELOG.md";

  private final Sandbox sandbox = SharedSandbox.get();

  @AutoClose
  private final TcpProxy tls = TcpProxy.withTls(new Db(sandbox.jdbcUrl(Sandbox.WAREHOUSE)));

  private final String tlsPort = tls.url().replaceFirst(".*:(\\d+)/.*", "$1");

  @TempDir Path folder;

  @BeforeEach
  void writePassword() throws IOException {
    Files.writeString(folder.resolve("password"), sandbox.password());
  }

  @Test
  void aPasswordFileMayBeSavedAsPowerShellDoes() throws IOException {
    Path file = folder.resolve("password");
    String here = "127.0.0.1:" + sandbox.port();

    Files.writeString(file, "\uFEFF" + sandbox.password() + "\r\n", StandardCharsets.UTF_16LE);
    logIn(here, "");

    Files.writeString(file, sandbox.password(), StandardCharsets.UTF_16LE);
    assertRefused(here, "", "No password for the warehouse", "not UTF-8 text");
  }

  @Test
  void anotherHostWithoutTlsIsRefusedUnlessTheUrlAllowsIt() {
    String plain = ELSEWHERE + ":" + sandbox.port();

    assertRefused(plain, "", "not support SSL", STEP);
    assertRefused("localhost:" + sandbox.port() + "," + plain, "", "not support SSL", STEP);
    logIn(plain, "sslmode=prefer");
    logIn(plain, "ssl=false");
    logIn("localhost:" + sandbox.port(), "");
  }

  @Test
  void anUnknownIssuerOrAnotherNameIsRefused() throws Exception {
    assertRefused(ELSEWHERE + ":" + tlsPort, "", "PKIX", STEP);
    assertRefused(ELSEWHERE + ":" + tlsPort, "sslrootcert=" + issuer(), "hostname", STEP);
    logIn(ELSEWHERE + ":" + tlsPort, "sslmode=require");
  }

  /** The certificate is for localhost, which is tried first. The second host sets the rule. */
  @Test
  void theIssuerMayBeInTheUrlOrAmongThoseThatJavaTrusts() throws Exception {
    String hosts = "localhost:%1$s,%2$s:%1$s".formatted(tlsPort, ELSEWHERE);
    assertRefused(hosts, "", "PKIX");
    logIn(hosts, "sslrootcert=" + issuer());

    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store());
    SSLContext trusting = SSLContext.getInstance("TLS");
    trusting.init(null, trust.getTrustManagers(), null);
    SSLContext usual = SSLContext.getDefault();
    SSLContext.setDefault(trusting);
    try {
      logIn(hosts, "");
      logIn("localhost:" + tlsPort, "sslmode=verify-full");
    } finally {
      SSLContext.setDefault(usual);
    }
  }

  /** These URLs are only read. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgresql:dw                                     | true
          postgresql://LOCALHOST,127.0.0.2:5433,[::1]/dw    | true
          postgresql://localhost,db.invalid/dw              | false
          postgresql://localhost/dw?host=db.invalid         | false
          postgresql://127.0.0.1.db.invalid/dw              | false
          sqlserver://localhost;failoverPartner=db.invalid  | false
          """)
  void everyHostOfAUrlCounts(String url, boolean local) throws SQLException {
    ConfigDialect dialect = ConfigDialect.of("jdbc:" + url);

    assertThat(dialect.staysOnThisMachine(dialect.settings("jdbc:" + url, new Properties())))
        .isEqualTo(local);
  }

  @Test
  void aSandboxWhosePasswordIsNotFoundNamesTheStep() {
    // The tests' password file has no line for this spelling.
    String url = sandbox.jdbcUrl(Sandbox.WAREHOUSE).replace("127.0.0.1", "localhost");

    assertThatThrownBy(() -> logIn(new Endpoint("warehouse", url, null, null, null)))
        .hasMessageContainingAll("PGPASSFILE", "\"The sandbox has a password\" in CHANGELOG.md");
  }

  @ParameterizedTest
  @ValueSource(strings = {"password-env", "password-file"})
  void aPasswordThatWasTypedForItsPlaceIsNotRepeated(String key) {
    boolean variable = key.endsWith("env");
    Endpoint endpoint =
        new Endpoint(
            "warehouse",
            sandbox.jdbcUrl(Sandbox.WAREHOUSE),
            null,
            variable ? "Hunter2" : null,
            variable ? null : folder.resolve("Hunter2").toString());

    assertThatThrownBy(() -> logIn(endpoint))
        .hasMessageContainingAll("No password for the warehouse", key)
        .hasMessageNotContaining("Hunter2")
        .hasNoCause();
  }

  private void assertRefused(String hosts, String setting, String... said) {
    assertThatThrownBy(() -> logIn(hosts, setting))
        .isInstanceOf(TidemarkException.class)
        .hasMessageContainingAll(said);
  }

  private void logIn(String hosts, String setting) {
    String url = "jdbc:postgresql://%s/warehouse?%s".formatted(hosts, setting);
    logIn(new Endpoint("warehouse", url, "postgres", null, folder.resolve("password").toString()));
  }

  private static void logIn(Endpoint endpoint) {
    try (Database database = new Database(endpoint, Blocked.PATIENT)) {
      long answer = database.call(sql -> sql.number("SELECT 42"));
      assertThat(answer).isEqualTo(42);
    }
  }

  private Path issuer() throws Exception {
    return Files.writeString(
        folder.resolve("root.crt"),
        "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
            .formatted(
                Base64.getMimeEncoder()
                    .encodeToString(store().getCertificate("mykey").getEncoded())));
  }

  private static KeyStore store() throws Exception {
    return KeyStore.getInstance(LoopbackTls.STORE.toFile(), LoopbackTls.PASSWORD.toCharArray());
  }
}
