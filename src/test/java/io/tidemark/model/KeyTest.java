package io.tidemark.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyTest {
  private static final List<Object> ONE_OF_EACH =
      Arrays.asList(
          null,
          true,
          -2L,
          new BigDecimal("1.5"),
          "é",
          UUID.fromString("00112233-4455-6677-8899-aabbccddeeff"),
          LocalDate.parse("1970-01-02"),
          LocalTime.parse("00:00:00.000000100"),
          LocalDateTime.parse("1969-12-31T23:59:59.000000001"),
          OffsetDateTime.parse("1970-01-01T00:00:03Z"));

  /** Savepoints hold the bytes and the shard, and the warehouse holds the hash. */
  @Test
  void theStoredFormNeverChanges() {
    Key key = Key.of(ONE_OF_EACH);
    ByteBuffer stored = ByteBuffer.allocate(key.packedBytes());
    key.pack(stored);

    assertThat(HexFormat.of().formatHex(stored.array()))
        .isEqualTo(
            String.join(
                "",
                "00000054",
                "00",
                "0101",
                "02fffffffffffffffe",
                "0300000003312e35",
                "0400000002c3a9",
                "0500112233445566778899aabbccddeeff",
                "0600000001",
                "070000000000000064",
                "08ffffffffffffffff00000001",
                "09000000000000000300000000"));
    assertThat(key.hashCode()).isEqualTo(0xB666B7A7);
    assertThat(key.shard()).isEqualTo(54);
  }

  @Test
  void valuesComeBackAsTheyWentIn() {
    assertThat(Key.of(ONE_OF_EACH).values()).isEqualTo(ONE_OF_EACH);
    List<Object> longTexts = List.of("x".repeat(9000), "😀".repeat(500), UUID.randomUUID());
    assertThat(Key.of(longTexts).values()).isEqualTo(longTexts);
    assertThat(Key.of(List.of()).values()).isEmpty();
  }

  @Test
  void equalValuesAreOneKeyHoweverTheyAreWritten() {
    assertThat(key(new BigDecimal("100.00"))).isEqualTo(key(new BigDecimal("1E+2")));
    assertThat(key(new BigDecimal("0.000"))).isEqualTo(key(BigDecimal.ZERO));
    assertThat(key(OffsetDateTime.parse("2024-03-01T12:00+02:00")))
        .isEqualTo(key(OffsetDateTime.parse("2024-03-01T10:00Z")));
  }

  @Test
  void differentValuesAreDifferentKeys() {
    assertThat(
            List.of(
                key("ab", "c"),
                key("a", "bc"),
                key("AB", "c"),
                key("", null),
                key(null, ""),
                key(null, null),
                key(0L, null)))
        .doesNotHaveDuplicates();
  }

  @Test
  void consecutiveNumbersSpreadOverAllShards() {
    Map<Integer, Long> sizes =
        IntStream.range(0, 6400)
            .boxed()
            .collect(Collectors.groupingBy(n -> key(n.longValue()).shard(), Collectors.counting()));

    assertThat(sizes).hasSize(StreamItem.SHARDS);
    assertThat(sizes.values()).allMatch(size -> size < 150);
  }

  @Test
  void floatsAreOneKeyIfTheyAreEqual() {
    assertThat(key(0.0)).isEqualTo(key(-0.0));
    assertThat(key(1.5)).isEqualTo(key(1.5)).isNotEqualTo(key(Math.nextUp(1.5)));
  }

  @Test
  void aValueOfAnotherKindIsNoKey() {
    assertThatThrownBy(() -> key(List.of(1))).hasMessageContaining("java.util.");
  }

  private static Key key(Object... values) {
    return Key.of(Arrays.asList(values));
  }
}
