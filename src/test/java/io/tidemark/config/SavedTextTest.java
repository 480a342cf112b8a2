package io.tidemark.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SavedTextTest {
  /** A password is this short, and gives a detector nothing to go by. */
  @Test
  void utf8IsNeverTakenForAnythingElse() throws IOException {
    for (int character = 1; character < 0x20000; character++) {
      if (Character.getType(character) != Character.SURROGATE) {
        String text = "a" + Character.toString(character);
        assertThat(SavedText.decode(text.getBytes(UTF_8), "It")).isEqualTo(text);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a", "ä", "hunter2ü", "ÅÄÖ", "éé", "5 € – “Größe”"})
  void textReadsTheSameInEachEncoding(String text) throws IOException {
    assertThat(SavedText.decode(text.getBytes("windows-1252"), "It")).isEqualTo(text);
    for (String unicode : List.of("UTF-8", "UTF-16LE", "UTF-16BE")) {
      assertThat(SavedText.decode(("\uFEFF" + text).getBytes(unicode), "It")).isEqualTo(text);
    }
  }

  /** UTF-16 without a mark, UTF-32, half a character, a false mark, and a byte of no code page. */
  @ParameterizedTest
  @ValueSource(strings = {"61006200", "fffe000061000000", "fffe61", "efbbbfe4", "6181"})
  void whatItCannotReadExactlyIsRefused(String hex) {
    assertThatThrownBy(() -> SavedText.decode(HexFormat.of().parseHex(hex), "It"))
        .isInstanceOf(CharacterCodingException.class);
  }
}
