package io.tidemark.jdbc;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.config.Endpoint;
import io.tidemark.config.Tuning;
import io.tidemark.model.TransientFault;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** As the driver fails when Entra ID's libraries have no token. Nothing is connected to. */
class UncheckedLoginFaultTest {
  private static final Endpoint ENDPOINT =
      new Endpoint("source", "jdbc:sqlserver://127.0.0.1:1", null, null, null);

  private static void logIn(Retries retries, Exception cause) {
    Database.Opener failing =
        (url, properties) -> {
          throw new IllegalStateException("No credential is available", cause);
        };
    try (Database database = new Database(ENDPOINT, Tuning.DEFAULTS, retries, failing)) {
      database.run(sql -> {});
    }
  }

  @Test
  void itEndsANewJobWithItsCauseAndIsRetriedByOneThatHasRun() {
    assertThatThrownBy(() -> logIn(Retries.NONE, null))
        .hasMessageContainingAll("[UNREACHABLE]", "No credential is available");
    assertThatThrownBy(
            () -> logIn(Retries.forUpTo(Duration.ZERO, fault -> {}, true).leftToCaller(), null))
        .isInstanceOf(TransientFault.class);
  }

  @Test
  void anIdentityServiceThatDoesNotAnswerIsWaitedFor() {
    assertThatThrownBy(() -> logIn(Retries.NONE, new IOException("Connection reset")))
        .isInstanceOf(TransientFault.class);
  }
}
