package io.tidemark.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.config.Endpoint;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The URLs are only read, never connected to. */
class ConnectionCheckTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sqlserver://db.invalid;databaseName=Sales                         | protected
          sqlserver://db.invalid;Encrypt=FALSE                              | encrypt=true
          sqlserver://db.invalid:1433;trustServerCertificate=true           | trustStore=
          sqlserver://db.invalid;encrypt=strict;trustServerCertificate=true | protected
          sqlserver://localhost:1433;encrypt=false                          | protected
          postgresql://db.invalid/dw?sslmode=require                        | sslmode=verify-full
          postgresql://db.invalid/dw?sslmode=verify-full                    | protected
          postgresql://db.invalid/dw                                        | protected
          postgresql://localhost,db.invalid/dw?ssl=false                    | sslmode=verify-full
          postgresql://db.invalid/dw?sslfactory=x.NonValidatingFactory      | sslfactory
          postgresql://127.0.0.1:5432/dw                                    | protected
          """)
  void warnsOfAnUnprotectedWayToAnotherHost(String url, String advice) throws SQLException {
    assertThat(ConnectionCheck.exposure(endpoint(url)).orElse("protected")).contains(advice);
  }

  @Test
  void advisesOnCertificatesOnlyWhenOneWasRefused() {
    Endpoint source = endpoint("sqlserver://db.invalid;hostNameInCertificate=db");

    assertThat(ConnectionCheck.withTlsAdvice(source, source.url() + ": PKIX path building failed"))
        .contains("trustStore=");
    assertThat(ConnectionCheck.withTlsAdvice(source, source.url() + ": Login failed"))
        .endsWith("Login failed");
  }

  private static Endpoint endpoint(String url) {
    return new Endpoint("source", "jdbc:" + url, null, null, null);
  }
}
