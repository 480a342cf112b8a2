package io.tidemark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.config.Tuning;
import io.tidemark.model.Key;
import io.tidemark.model.ValueType;
import java.time.OffsetDateTime;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What SQL Server's driver makes of a datetimeoffset's bytes. */
class MomentsTest {
  /** As a key is planned for a PostgreSQL warehouse. */
  private static final ValueType SIX_DECIMALS = new ValueType(ValueType.Kind.INSTANT, 0, 6);

  private final TdsServer server = new TdsServer();

  @AfterEach
  void close() {
    server.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-03-01T23:59:59.9999999+02:00",
        "0001-01-01T00:00Z",
        "1500-03-01T12:00Z",
        "1582-10-03T23:00-14:00",
        "1582-10-26T00:00+14:00"
      })
  void aMomentArrivesWithEveryDigit(String sent) {
    assertThat(read(sent)).isEqualTo(Key.of(List.of(OffsetDateTime.parse(sent))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1582-10-05T00:00Z",
        "1582-10-14T23:00Z",
        "1582-10-05T01:00+08:00",
        "1582-10-15T01:00+08:00",
        "1582-10-14T23:00-08:00",
        "1500-02-28T20:00-08:00"
      })
  void oneThatTheDriverWouldMoveIsRefusedByName(String sent) {
    assertThatThrownBy(() -> read(sent))
        .hasMessageStartingWith("[VALUE_OVERFLOW] fact.Visits: Seen has a datetimeoffset")
        .hasNoCause();
  }

  private Key read(String sent) {
    server.on(
        "SELECT Seen",
        session -> session.send(new Tds().moment(OffsetDateTime.parse(sent)).done()));
    try (Database source = new Database(server.endpoint("source", ""), Tuning.DEFAULTS)) {
      return source
          .call(
              sql ->
                  sql.first(
                      "SELECT Seen",
                      row ->
                          Values.row(row, List.of(SIX_DECIMALS), 0, key -> "fact.Visits: Seen")
                              .key()))
          .orElseThrow();
    }
  }
}
