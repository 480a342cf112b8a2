package io.tidemark.config;

import static io.tidemark.config.Samples.edit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What the parser and the published JSON Schema accept. A row gives lines of {@link Samples#GOOD}
 * and their replacement; a bad one adds the line and the words that the message must have.
 */
class PipelineRulesTest {
  private static final String SECRET = "hunter2";

  private static Schema schema;

  @TempDir Path folder;

  @BeforeAll
  static void loadSchema() throws IOException {
    schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
            .getSchema(Files.readString(Path.of("docs/pipeline.schema.json")));
  }

  @Test
  void bothAcceptTheManualsExample() throws IOException {
    String manual = Files.readString(Path.of("docs/pipeline-file.md"));
    assertAccepted(manual.split("```(yaml)?", -1)[1]);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '§',
      textBlock =
          """
          1     => name: 2024
          3     => url: jdbc:sqlserver://h;authentication=ActiveDirectoryPassword;user=a@b.example
          3     => url: jdbc:sqlserver://h;accessTokenCallbackClass=a.B;clientKey=/etc/key.pem
          4-5   => §§
          5     => password-file: /run/secrets/source
          7     => url: jdbc:postgresql:facts¶audit-table: etl.Loads¶hwm-table: etl.Marks
          8-18  => archive:¶  tables: [Lines, "[Order Details]"]
          10    => from: Order Details
          10    => from: "[Order Details]"
          11    => where: "Code = 'No #1'"
          11    => where: |¶  Qty > 0 -- sold¶  AND Price > 0
          12    => §§
          12    => dimensions:
          12    => dimensions: []
          12    => dimensions: [No, Margin %, E-mail, "[Price (USD)]", Channel: "'web'"]
          13-14 => measures: [Qty, Lines: 1, Net: "ROUND(Price, 2)"]
          15-18 => join:
          17    => key: {OrderID: ID}
          17    => key:¶  Company: Company¶  OrderID: ID
          17    => key: [CompanyID, {OrderID: ID}]
          20    => §§
          20    => slice-rows: "5000"¶retry-for: 0 Seconds¶sum-in-source: ALWAYS¶readers: 64
          """)
  void bothAccept(String lines, String replacement) throws IOException {
    assertAccepted(edit(lines, replacement));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '§',
      textBlock =
          """
          1     => §§                                         => 2  => has no `name`
          1     => name:                                      => 1  => has no value
          1     => Name: sales                                => 1  => Did you mean `name`?
          2-5   => source: jdbc:sqlserver://h;password=hunter2 => 2 => `key: value` lines
          3     => §§                                         => 4  => has no `url`
          3     => url: jdbc:mysql://h?password=hunter2       => 3  => must start with jdbc:sqlserver:
          3     => url: jdbc:sqlserver://h; PassWord ={hunter2} => 3 => password-env
          3     => url: jdbc:sqlserver://h;trustStorePassword=hunter2 => 3 => trust store
          3     => url: jdbc:sqlserver://h;accessToken=hunter2 => 3 => job graph
          3     => url: jdbc:sqlserver://h;keyStoreSecret=hunter2 => 3 => job graph
          7     => url: jdbc:postgresql://h/d?ssl=true&sslpassword=hunter2 => 7 => job graph
          7     => url: jdbc:postgresql://me:hunter2=@h/d     => 7  => `username`
          5     => password: hunter2                          => 5  => password-env
          2-5   => source: {url: x, password:hunter2}         => 2  => password-env
          2-5   => source: {url: x, hunter2}                  => 2  => Unknown key.
          5     => password_env: X                            => 5  => Did you mean `password-env`?
          5     => password-env: hunter2!                     => 5  => not its value
          5     => password-env: X¶password-file: x           => 6  => Keep one
          5     => password-file: ~/secret                    => 5  => full path
          5     => audit-table: etl.Loads                     => 5  => Unknown key `audit-table`
          8-18  => facts: []                                  => 8  => nothing to do
          8-18  => archive: {tables: []}                      => 1  => nothing to do
          10    => form: dbo.Lines                            => 10 => Did you mean `from`?
          10    => from: [Order Details]                      => 10 => unquoted [
          11    => where:                                     => 11 => has no value
          12    => dimensions: [[Order Date], ProductID]      => 12 => unquoted [
          12    => dimensions: ProductID, StoreID             => 12 => must be a list
          13-14 => §§                                         => 9  => has no `measures`
          13-14 => measures: []                               => 13 => at least one measure
          14    => - Revenue:                                 => 14 => has no value
          14    => - Revenue: Price¶  Lines: 1                => 14 => Start each with
          17    => §§                                         => 16 => has no `key`
          17    => key: []                                    => 17 => names no column
          17    => key: [ID, ID]                              => 17 => twice
          17    => key: [ID, {}]                              => 17 => names no column
          18    => measures: [Freight]                        => 18 => fact of its own
          20    => readers: 0                                 => 20 => from 1 to 64
          20    => readers: 65                                => 20 => from 1 to 64
          20    => slice-rows: 1,000                          => 20 => digits only
          20    => poll-interval: 100                         => 20 => a unit
          20    => sum-in-source: yes                         => 20 => auto, always or never
          """)
  void bothRefuse(String lines, String replacement, int line, String words) {
    String text = edit(lines, replacement);
    assertRefused(text, line, words);
    assertThat(schema.validate(text, InputFormat.YAML)).isNotEmpty();
  }

  @Test
  void bothLimitTheName() throws IOException {
    assertAccepted(edit("1", "name: " + "n".repeat(100)));
    bothRefuse("1", "name: " + "n".repeat(101), 1, "at most 100");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '§',
      textBlock =
          """
          4     => username: a¶username: b                    => 5  => first on line 4
          4     => username: a¶  password hunter2             => 4  => runs on
          4     => <<: {username: a}                          => 4  => merge key
          7     => url: jdbc:postgresql:d¶audit-table: UTIL.hwm => 8 => already the audit table
          9-18  => - {table: DIM.audit, from: a, measures: [b]} => 9 => already the audit table
          9-18  => - {table: util.HWM, from: a, measures: [b]} => 9 => already the high-water mark
          9-18  => - {table: Tidemark.X, from: a, measures: [b]} => 9 => another schema
          9-18  => - {table: x, from: a, measures: [b]}¶- {table: dbo.X} => 10 => fact table on line 9
          9-18  => - {table: x, from: a, measures: [b]}¶- {table: x_current} => 10 => fact on line 9
          1     => name: “sales”                              => 1  => curly quote “
          4     => username: ‘reader’                         => 4  => curly quote ‘
          9-18  => - {table: “fact.Sales”, from: a, measures: [b]} => 9 => curly quote “
          10    => from: dbo.“Lines”                          => 10 => curly quote “
          12    => dimensions: [„Region“]                     => 12 => curly quote „
          10    => from: Sales.dbo.Lines                      => 10 => 3 parts
          11    => where: Sold < GETDATE()                    => 11 => another value later
          11    => where: Qty > 0 -- sold¶  AND Price > 0     => 11 => hide the rest
          11    => where: Code = 'No #1'                      => 11 => YAML comment
          11    => where: !Void OR Paid                       => 11 => as a tag
          12    => dimensions: [auditid]                      => 12 => another name
          12    => dimensions: [revenue]                      => 14 => other is on line 12
          12    => dimensions: [SELLERID]                     => 18 => other is on line 12
          12    => dimensions: [h.OrderDate]                  => 12 => under its `join` entry
          13-14 => measures: [Qty, Net: ROUND(Price, 2)]      => 13 => splits at every comma
          14    => - Qty * Price                              => 14 => without a name
          14    => - Revenue:Price                            => 14 => space after the colon
          14    => - 1                                        => 14 => without a name
          17    => key: OrderID = ID                          => 17 => {LineColumn: ParentColumn}
          19-20 => archive: {tables: [Lines, DBO.lines]}      => 19 => archived twice
          19-20 => ---¶name: other                            => 20 => second YAML document
          20    => query-timeout: 500ms                       => 20 => from 1s to 1d
          """)
  void theParserRefusesWhatASchemaCannotSee(
      String lines, String replacement, int line, String words) {
    assertRefused(edit(lines, replacement), line, words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '§',
      textBlock =
          """
          1  => name:\u00A0sales               => 1  => no-break space
          4  => §\tusername: a§                => 4  => Indent with spaces
          5  => password: *hunter2             => 5  => alias
          5  => password: @hunter2             => 5  => double quotes
          5  => password: !!hunter2 x          => 5  => double quotes
          5  => password: "hunter2             => 5  => never closed
          5  => password: "\\hunter2"          => 5  => single quotes
          5  => password: "\\UFFFFFFFF"        => 5  => single quotes
          5  => password: hunter2: x           => 5  => double quotes
          5  => password=hunter2               => 5  => needs a colon
          10 => from: [dbo].[Order Details]    => 10 => unquoted [
          11 => where: [Order Qty] > 0         => 11 => unquoted [
          11 => where: 'A' = Status            => 11 => double quotes
          12 => dimensions: [ProductID         => 12 => never closed
          14 => - Net: [Unit Price] * Qty      => 14 => unquoted [
          """)
  void explainsBrokenYaml(String lines, String replacement, int line, String words) {
    assertRefused(edit(lines, replacement), line, words);
  }

  private void assertAccepted(String text) throws IOException {
    assertThat(Samples.read(folder, text).name()).isNotEmpty();
    assertThat(schema.validate(text, InputFormat.YAML)).isEmpty();
  }

  private void assertRefused(String text, int line, String words) {
    assertThatExceptionOfType(TidemarkException.class)
        .isThrownBy(() -> Samples.read(folder, text))
        .withMessageContainingAll("pipeline.yaml, line " + line + ": ", words)
        .withMessageNotContaining(SECRET)
        .withNoCause()
        .returns(ErrorCode.BAD_PIPELINE, TidemarkException::code);
  }
}
