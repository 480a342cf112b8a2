package io.tidemark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.config.Endpoint;
import io.tidemark.config.Tuning;
import io.tidemark.testing.TcpProxy;
import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** PostgreSQL's driver with TLS, which a proxy in front of the sandbox ends. */
class PostgresTlsTest {
  @RegisterExtension final TestPipeline pipeline = TestPipeline.create().withNewSessions();

  private final TcpProxy proxy = TcpProxy.withTls(pipeline.warehouse);

  @AfterEach
  void close() {
    proxy.close();
  }

  @ParameterizedTest
  @EnumSource
  void closingEndsABlockedCall(Blocked blocked) {
    blocked.assertEndsOnClose(open("", Blocked.PATIENT), proxy.freezeAt(Blocked.NAME)::isDone);
  }

  @ParameterizedTest
  @EnumSource
  void aBlockedCallTimesOutAndTheNextGetsANewSession(Blocked blocked) {
    try (Database database = open("", Blocked.HASTY)) {
      var frozen = proxy.freezeAt(Blocked.NAME);

      blocked.assertTimesOut(database);

      assertThat(frozen).isDone();
      Blocked.logIn(database);
      long answer = database.call(sql -> sql.number("SELECT 42"));
      assertThat(answer).isEqualTo(42);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aUsersSocketFactoryIsUsedAndItsSocketsAreClosed(Blocked blocked) {
    String argument = "postgres-" + blocked;
    String settings =
        "&socketFactory=%s&socketFactoryArg=%s".formatted(OwnSockets.class.getName(), argument);

    blocked.assertEndsOnClose(
        open(settings, Blocked.PATIENT), proxy.freezeAt(Blocked.NAME)::isDone);

    assertThat(OwnSockets.USED).contains(argument);
  }

  private Database open(String settings, Tuning tuning) {
    return new Database(
        new Endpoint("warehouse", proxy.url() + settings, null, null, null), tuning);
  }
}
