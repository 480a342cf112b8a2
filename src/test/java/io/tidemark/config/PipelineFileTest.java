package io.tidemark.config;

import static io.tidemark.config.Samples.GOOD;
import static io.tidemark.config.Samples.edit;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.model.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PipelineFileTest {
  @TempDir Path folder;

  @Test
  void readsEveryPart() throws IOException {
    FeedConfig pipeline = read(GOOD);

    assertThat(pipeline.name()).isEqualTo("sales");
    assertThat(pipeline.source())
        .isEqualTo(
            new Endpoint(
                "source",
                "jdbc:sqlserver://oltp;databaseName=Sales",
                "reader",
                "SOURCE_PASSWORD",
                null));
    assertThat(pipeline.auditTable()).hasToString("dim.Audit");
    assertThat(pipeline.hwmTable()).hasToString("util.HWM");
    assertThat(pipeline.facts()).hasSize(1);
    FactConfig fact = pipeline.facts().get(0);
    assertThat(fact.table()).isEqualTo(new TableName("fact", "Sales"));
    assertThat(fact.options()).isEqualTo(FactOptions.NONE);
    assertThat(fact.query().text())
        .isEqualTo(
            """
            SELECT t1.ProductID AS ProductID,
                   t1.[Région] AS [Région],
                   t2.SellerID AS SellerID,
                   COALESCE(SUM(t1.Qty * t1.Price), 0) AS Revenue
            FROM dbo.Lines AS t1
            JOIN dbo.Orders AS t2 ON t1.OrderID = t2.OrderID
            WHERE t1.Qty > 0
            GROUP BY t1.ProductID,
                     t1.[Région],
                     t2.SellerID
            HAVING SUM(t1.Qty * t1.Price) <> 0\
            """);
  }

  @Test
  void travelsInAJobGraph() throws Exception {
    FeedConfig pipeline = read(GOOD + "archive: {tables: [Lines]}");
    assertThat(pipeline.archivedTables()).containsExactly(new TableName("dbo", "Lines"));
    assertThat(InstantiationUtil.clone(pipeline)).isEqualTo(pipeline);
  }

  static Stream<String> otherSpellings() {
    return Stream.of(
        GOOD.replace("\n", "\r\n"),
        GOOD.replace("\n", "\r"),
        "\uFEFF" + GOOD,
        GOOD.replace("\n", "  # why\n\n"),
        "---\n" + GOOD + "---\n",
        GOOD.strip(),
        edit("20", "readers: \"3\""),
        edit("10", "from: '[dbo].\"Lines\"'"),
        edit("11", "where: |¶  Qty > 0"),
        edit("12", "dimensions:¶- \"[ProductID]\"¶- 'Région'"),
        edit("17", "key: [{OrderID: OrderID}]"));
  }

  @ParameterizedTest
  @MethodSource("otherSpellings")
  void readsOtherSpellingsAlike(String text) throws IOException {
    // Messages name the lines of a fact's entries, and those do move.
    assertThat(read(text))
        .usingRecursiveComparison()
        .ignoringFields("facts.query.origin", "facts.query.entries")
        .isEqualTo(read(GOOD));
  }

  @Test
  void readsUtf16AndWindows1252() throws IOException {
    Path file = folder.resolve("pipeline.yaml");
    assertThat(PipelineFile.read(Files.writeString(file, "\uFEFF" + GOOD, UTF_16LE)).first())
        .isEqualTo(PipelineFile.read(Files.writeString(file, GOOD)).first());
    Files.writeString(file, GOOD, ISO_8859_1);
    assertThat(PipelineFile.read(file).first()).isEqualTo(read(GOOD));
    Files.writeString(file, GOOD, UTF_16LE);
    assertThatThrownBy(() -> PipelineFile.read(file)).hasMessageContaining("as UTF-8");
  }

  @Test
  void keepsScalarsAsTyped() throws IOException {
    assertThat(queryOf(edit("12", "dimensions: [No, on, Order Date, User, Rate: 1.10]")))
        .containsSubsequence(
            "t1.No AS No,",
            "t1.[on] AS [on],",
            "t1.[Order Date] AS [Order Date],",
            "t1.[User] AS [User],",
            "1.10 AS Rate,");
  }

  @Test
  void readsKeysOfSeveralColumns() throws IOException {
    assertThat(queryOf(edit("17", "key: [Company, {OrderID: \"[Order No]\"}]")))
        .contains(" ON t1.Company = t2.Company AND t1.OrderID = t2.[Order No]\n");
  }

  @Test
  void findsAPasswordFileBesideThePipeline() throws IOException {
    assertThat(read(edit("5", "password-file: secrets/db")).source().passwordFile())
        .isEqualTo(folder.resolve("secrets/db").toString());
  }

  @Test
  void readsEachTuningKeyIntoItsOwnPlace() throws IOException {
    String keys =
        "poll-interval: 1s¶slice-rows: 2_000¶increment-rows: 3¶sum-in-source: Never¶readers:"
            + " 4¶query-timeout: 5s¶scan-timeout: 6s¶lock-timeout: 7s¶retry-for: 8s¶loads-at-once:"
            + " 10¶writer-timeout: 9s¶recompute: always¶warehouse-connections: 11";
    assertThat(read(edit("20", keys)).tuning())
        .isEqualTo(
            new Tuning(
                Tuning.Publish.AT_CHECKPOINT,
                Duration.ofSeconds(1),
                2000,
                3,
                Tuning.Policy.NEVER,
                Tuning.Policy.ALWAYS,
                4,
                Duration.ofSeconds(5),
                Duration.ofSeconds(6),
                Duration.ofSeconds(7),
                Duration.ofSeconds(8),
                Duration.ofSeconds(9),
                10,
                11));
  }

  @Test
  void theManualStatesTheDefaults() throws IOException {
    String keys =
        Files.readAllLines(Path.of("docs/pipeline-file.md")).stream()
            .filter(line -> line.matches("\\| `[a-z-]+` \\| `[\\w-]+` \\|.*"))
            .map(line -> line.replaceFirst("\\| `(.*?)` \\| `(.*?)`.*", "$1: $2"))
            .collect(Collectors.joining("¶"));
    assertThat(keys.split("¶")).hasSameSizeAs(Tuning.class.getRecordComponents());
    assertThat(read(edit("20", keys)).tuning()).isEqualTo(Tuning.DEFAULTS);
  }

  @Test
  void refusesClockLiteralsOnlyWhereTheyAreTheClock() throws IOException {
    String text = edit("11", "where: Due < 'today'");
    assertThat(queryOf(text)).contains("WHERE t1.Due < 'today'");
    assertThatThrownBy(
            () -> read(text.replace("sqlserver://oltp;databaseName=", "postgresql://oltp/")))
        .hasMessageContainingAll("line 11:", "'today'");
  }

  @Test
  void listsEveryEntryThatItRefuses() {
    String text = GOOD.replace("Qty > 0", "Qty >").replace("Qty * Price", "SUM(Qty) * GETDATE()");

    assertThatThrownBy(() -> read(text))
        .hasMessageContainingAll(
            "line 11: `where`: A value is missing",
            "line 14: `Revenue`: SUM",
            "line 14: `Revenue`: GETDATE");
  }

  @Test
  void refusesWhatIsNotAPipelineFile() {
    assertThatThrownBy(() -> PipelineFile.read(folder.resolve("absent.yaml")))
        .hasMessageContainingAll("absent.yaml", "no such file");
    assertThatThrownBy(() -> PipelineFile.read(folder)).hasMessageContaining("cannot be read");
    assertThatThrownBy(() -> read("# later\n")).hasMessageContaining("is empty");
    assertThatThrownBy(() -> read("```yaml\n" + GOOD + "```")).hasMessageContaining("code fence");
    assertThatThrownBy(() -> read(GOOD + "#".repeat(1 << 20))).hasMessageContaining("1 MiB");
    assertThatThrownBy(() -> read("name: " + "[".repeat(100_000))).hasMessageContaining("20 deep");
    assertThatThrownBy(() -> read("a: &a [1]\nb: [" + "*a,".repeat(51) + "]"))
        .hasMessageContaining("50 aliases");
  }

  private FeedConfig read(String text) throws IOException {
    return Samples.read(folder, text);
  }

  private String queryOf(String text) throws IOException {
    return read(text).facts().get(0).query().text();
  }
}
