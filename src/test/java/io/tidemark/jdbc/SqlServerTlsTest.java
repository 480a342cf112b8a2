package io.tidemark.jdbc;

import static io.tidemark.jdbc.TdsServer.error;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.tidemark.config.Endpoint;
import io.tidemark.config.Tuning;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.testing.LogLines;
import io.tidemark.testing.TestPipeline;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** SQL Server's driver with encrypt=true, against a {@link TdsServer}. */
class SqlServerTlsTest {
  private static final String QUERY = "SELECT answer";

  @RegisterExtension final LogLines log = new LogLines();

  private final TdsServer server = new TdsServer();
  private final List<TransientFault> retried = new ArrayList<>();
  private final Retries retries = Retries.forUpTo(TestPipeline.PATIENCE, retried::add, false);
  private Database database;

  @AfterEach
  void close() {
    server.close();
    if (database != null) {
      database.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void closingEndsABlockedCall(Blocked blocked) {
    server.on(Blocked.STATEMENT, server.freeze());

    blocked.assertEndsOnClose(open("", Blocked.PATIENT), () -> received(server, Blocked.STATEMENT));
  }

  @ParameterizedTest
  @EnumSource
  void aBlockedCallTimesOutAndTheNextGetsANewSession(Blocked blocked) {
    server.on(QUERY, TdsServer.number(42));
    server.on(Blocked.STATEMENT, server.freeze());

    blocked.assertTimesOut(open("", Blocked.HASTY));

    assertThat(ask()).isEqualTo(42);
    assertThat(server.applications).hasSize(2);
  }

  @Test
  void aSlowStatementIsCancelledAtItsTimeout() {
    server.on(Blocked.STATEMENT, TdsServer.untilCancelled());

    Blocked.IN_A_READ.assertTimesOut(open("", Blocked.HASTY));

    assertThat(server.attentions).hasValue(1);
  }

  @Test
  void closingEndsALoginThatGetsNoAnswer() {
    server.onNextLogins(server.freeze());
    open(";loginTimeout=3600", Blocked.PATIENT);
    CompletableFuture<CancellationException> call =
        CompletableFuture.supplyAsync(() -> assertThrows(CancellationException.class, this::ask));
    await().atMost(TestPipeline.PATIENCE).until(() -> !server.applications.isEmpty());

    database.close();

    assertThat(call).succeedsWithin(TestPipeline.PATIENCE);
  }

  @ParameterizedTest
  @EnumSource
  void aUsersSocketFactoryIsUsedAndItsSocketsAreClosed(Blocked blocked) {
    String argument = "sqlserver-" + blocked;
    server.on(Blocked.STATEMENT, server.freeze());
    open(
        ";socketFactoryClass=%s;socketFactoryConstructorArg=%s"
            .formatted(OwnSockets.class.getName(), argument),
        Blocked.PATIENT);

    blocked.assertEndsOnClose(database, () -> received(server, Blocked.STATEMENT));

    assertThat(OwnSockets.USED).contains(argument);
  }

  @Test
  void aSocketFactoryThatDoesNotExistIsNamed() {
    open(";socketFactoryClass=no.such.Factory", Tuning.DEFAULTS);

    assertThatThrownBy(this::ask).hasMessageContainingAll("[UNREACHABLE]", "cannot be created");
  }

  @Test
  void aHandlerThatThrowsCancelsTheRestOfTheResult() {
    server.on(QUERY, TdsServer.endlessRows());
    open("", Blocked.PATIENT);
    RuntimeException refusal = new IllegalStateException("not this row");
    Sql.RowHandler refusing =
        row -> {
          throw refusal;
        };

    assertTimeoutPreemptively(
        TestPipeline.PATIENCE,
        () ->
            assertThatThrownBy(() -> database.run(sql -> sql.stream(QUERY, refusing)))
                .isSameAs(refusal));

    await().atMost(TestPipeline.PATIENCE).until(() -> server.attentions.get() == 1);
  }

  @Test
  void aJobFollowsAFailoverToAnotherServer() {
    try (TdsServer newPrimary = new TdsServer()) {
      server.on(QUERY, TdsServer.number(1));
      newPrimary.on(QUERY, TdsServer.number(2));
      database = new Database(server.endpoint("source", ""), Blocked.PATIENT, retries);
      assertThat(ask()).isEqualTo(1);

      server.on(QUERY, TdsServer.cut());
      server.onNextLogins(
          error(983, 14, "the replica is resolving"),
          error(983, 14, "the replica is resolving"),
          error(18456, 14, "login failed"),
          error(54321, 16, "an error of a later version"),
          error(54321, 16, "an error of a later version"),
          TdsServer.routeTo(newPrimary));

      assertThat(ask()).isEqualTo(2);
      assertThat(retried).hasSize(4);
      assertThat(log.startingWith("WARN Retrying"))
          .anyMatch(line -> line.contains("login failed"))
          .anyMatch(line -> line.contains("an error of a later version"));

      newPrimary.on(Blocked.STATEMENT, newPrimary.freeze());
      Blocked.IN_A_READ.assertEndsOnClose(database, () -> received(newPrimary, Blocked.STATEMENT));
    }
  }

  @Test
  void anUntrustedCertificateEndsAJobsFirstConnection() {
    String url = "jdbc:sqlserver://127.0.0.1:%s;encrypt=true".formatted(server.port());
    database =
        new Database(new Endpoint("source", url, "tidemark", null, null), Blocked.HASTY, retries);

    assertThat(assertThrows(TidemarkException.class, this::ask))
        .hasMessageContainingAll("[UNREACHABLE]", "PKIX");
    assertThat(server.applications).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"'', tidemark", ";APPLICATIONNAME=ledger, ledger"})
  void theUrlMayNameTheApplication(String setting, String name) {
    open(setting, Tuning.DEFAULTS);

    database.call(Sql::dialect);

    assertThat(server.applications).containsExactly(name);
  }

  @ParameterizedTest
  @CsvSource({"'', false, 30", ";LoginTimeout=90, false, 90", ";loginTimeout=90, true, 30"})
  void theUrlMaySetTheLoginTimeoutExceptForLastWords(String setting, boolean impatient, int seconds)
      throws SQLException {
    Wire wire = new Wire();
    Login login =
        new Login(
            server.endpoint("source", setting),
            Duration.ofHours(1),
            impatient,
            wire,
            Database.class);

    login.forSqlServer();
    wire.withdraw();

    assertThat(
            Stream.of(new SQLServerDriver().getPropertyInfo(login.url(), login.properties()))
                .map(property -> property.name + "=" + property.value))
        .contains("loginTimeout=" + seconds, "socketTimeout=" + seconds * 1000);
  }

  @ParameterizedTest
  @CsvSource({
    "source,    1, snapshot,       true",
    "source,    0, read committed, true",
    "source,    3, read committed, true",
    "warehouse, 1, read committed, false"
  })
  void onlySourceSessionsGiveWay(String role, int snapshotState, String level, boolean low) {
    server.on("snapshot_isolation_state", TdsServer.number(snapshotState));
    database = new Database(server.endpoint(role, ""), Tuning.DEFAULTS);

    database.call(Sql::dialect);
    assertThat(lastIsolation()).isEqualTo(level);
    database.snapshot(Sql::dialect);
    assertThat(lastIsolation()).isEqualTo(level);
    assertThat(received(server, "SET DEADLOCK_PRIORITY LOW")).isEqualTo(low);
  }

  @Test
  void aJobGoesOnWithLocksWhenSnapshotsAreTurnedOff() {
    database = new Database(server.endpoint("source", ""), Tuning.DEFAULTS, retries);
    database.call(Sql::dialect);

    server.on("snapshot_isolation_state", TdsServer.number(0));
    TdsServer.Reply refusal = error(3952, 16, "snapshots are not allowed");
    server.on(
        QUERY,
        session ->
            (lastIsolation().equals("snapshot") ? refusal : TdsServer.number(42)).to(session));

    assertThat(ask()).isEqualTo(42);
    assertThat(retried).hasSize(1);
  }

  private String lastIsolation() {
    return server.requests.stream()
        .filter(request -> request.contains("isolation level"))
        .reduce((earlier, later) -> later)
        .orElseThrow()
        .replaceAll("(?s).*isolation level", "")
        .trim();
  }

  private Database open(String settings, Tuning tuning) {
    database = new Database(server.endpoint("source", settings), tuning);
    return database;
  }

  private long ask() {
    return database.call(sql -> sql.number(QUERY));
  }

  private static boolean received(TdsServer server, String text) {
    return server.requests.stream().anyMatch(request -> request.contains(text));
  }
}
