package io.tidemark.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tidemark.model.TidemarkException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourcesAndVariablesTest {
  private static final String NORTH =
      "north: {url: \"jdbc:sqlserver://${HOST};databaseName=N\", username: \"${LOGIN}\"}";

  @TempDir Path folder;

  private final Map<String, String> environment =
      new HashMap<>(
          Map.of(
              "HOST",
              "db1\r",
              "LOGIN",
              "a$1\\${HOST}",
              "STAGE",
              "test",
              "NONE",
              "",
              "SNEAKY",
              "db1;password=hunter2"));

  private PipelineConfig read(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("pipeline.yaml"), text);
    return PipelineFile.read(file, file, environment);
  }

  private static String withSources(String entries) {
    return Samples.edit("2-5", "sources:¶  " + entries.replace("¶", "¶  "));
  }

  @Test
  void eachSourceIsAFeedOfItsOwnWithItsVariablesFilled() throws IOException {
    PipelineConfig config =
        read(
            withSources(NORTH + "¶007: {url: \"jdbc:sqlserver://db2\"}")
                .replace("name: sales", "name: sales-${STAGE}${NONE}-$${x}"));

    assertThat(config.name()).isEqualTo("sales-test-${x}");
    assertThat(config.feeds())
        .extracting(
            FeedConfig::name,
            FeedConfig::sourceName,
            each -> each.source().url(),
            each -> each.source().username())
        .containsExactly(
            tuple(
                "sales-test-${x}/north",
                "north",
                "jdbc:sqlserver://db1;databaseName=N",
                "a$1\\${HOST}"),
            tuple("sales-test-${x}/007", "007", "jdbc:sqlserver://db2", null));
  }

  @Test
  void aFileWithSourceIsOneFeedThatHasThePipelinesNameAndNoLabel() throws IOException {
    assertThat(read(Samples.GOOD).feeds())
        .extracting(FeedConfig::name, each -> each.label("%s: "), FeedConfig::tags)
        .containsExactly(tuple("sales", "", Map.of()));
    assertThat(read(withSources(NORTH)).feeds())
        .extracting(FeedConfig::name, each -> each.label("%s: "), FeedConfig::tags)
        .containsExactly(tuple("sales/north", "north: ", Map.of("source", "north")));
  }

  @Test
  void aFeedTakesNoOtherSourceIntoTheJobGraph() throws IOException {
    FeedConfig north = read(withSources(NORTH + "¶south: {url: \"jdbc:sqlserver://db2\"}")).first();

    assertThat(new String(InstantiationUtil.serializeObject(north), ISO_8859_1))
        .contains("//db1")
        .doesNotContain("//db2", "south");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '\'',
      textBlock =
          """
          NORTH¶North: {url: "jdbc:sqlserver://db2"}     | 4 | given twice
          a: {url: "jdbc:sqlserver://x"}¶b: {url: "jdbc:sqlserver://x"} | 4 | same database as `a`
          NORTH¶south: {url: "jdbc:postgresql://x/y"}    | 4 | another kind of server
          NORTH¶a/b: {url: "jdbc:sqlserver://db2"}       | 4 | at most 40 characters
          url: jdbc:sqlserver://db2                      | 3 | needs a name
          - north                                        | 3 | must hold `key: value` lines
          south: {username: x}                           | 3 | `south` has no `url`
          south: {url: "jdbc:sqlserver://${SOUTH_HOST}"} | 3 | SOUTH_HOST is not set
          south: {url: "jdbc:sqlserver://${Hunter2}"}    | 3 | variable that is named at character 18 is not set
          south: {url: "jdbc:sqlserver://${HOST:-db}"}   | 3 | not of the form ${NAME}
          south: {url: "${NONE}"}                        | 3 | variables are empty
          south: {url: "jdbc:sqlserver://${SNEAKY}"}     | 3 | has a secret in its `password` property
          """)
  void aMistakeIsNamedWithItsLine(String entries, int line, String cause) {
    assertThatThrownBy(() -> read(withSources(entries.replace("NORTH", NORTH))))
        .isInstanceOf(TidemarkException.class)
        .hasMessageContaining("line " + line + ":")
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aFileHasOneOfSourceAndSourcesAndThatIsNotEmpty() {
    assertThatThrownBy(() -> read(Samples.GOOD + "sources:\n  " + NORTH))
        .hasMessageContaining("both `source` and `sources`");
    assertThatThrownBy(() -> read(Samples.edit("2-5", "sources:")))
        .hasMessageContaining("`sources` is empty");
  }
}
