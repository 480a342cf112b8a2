package io.tidemark.source.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.testing.Cli;
import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad input gets a short message with its cause and fix, the right exit code, and no write. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BadInputTest {
  private final TestPipeline fresh = Sales.pipeline();
  private final TestPipeline initialized = Sales.pipeline();

  @TempDir Path directory;

  @BeforeAll
  void setUp() {
    for (TestPipeline pipeline : List.of(fresh, initialized)) {
      pipeline.source.execute(
          "CREATE TABLE staging.Plain (LIKE " + Sales.TABLE + ")", Sales.insert(1, 1, 1, 1, "1"));
    }
    initialized.init();
  }

  @AfterAll
  void drop() {
    fresh.close();
    initialized.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          measures:         | measure:                         | 2 | Unknown key `measure`    | measures
          SalesDetailSource | SalesDetailSorce                 | 2 | has no table             | Did you mean
          SaleDate          | SalesDate                        | 2 | no column SalesDate in   | Did you mean
          SalesDetailSource | Plain                            | 1 | does not have CDC on     | tidemark enable
          Revenue]          | {R: "CAST(Revenue AS bit)"}]     | 2 | T-SQL has no SUM of bit  | decimal(19,4)
          Revenue]          | Note]                            | 2 | T-SQL has no SUM of      | Cast its argument
          Revenue]          | {R: "(SELECT MAX(ID) FROM t)"}]  | 2 | subquery is not allowed  | join
          Revenue]          | {R: "Revenue + SaleDate"}]       | 2 | T-SQL has no +           | line 10: `R`
          """)
  void aMistakeInTheFile(String right, String wrong, int exitCode, String cause, String fix)
      throws IOException {
    assertRefused(yaml -> yaml.replace(right, wrong), exitCode, cause, fix);
  }

  @ParameterizedTest
  @ValueSource(strings = {"source", "warehouse"})
  void aServerThatIsDown(String role) throws IOException {
    // Bound but not listening: the port is ours, and refuses connections.
    try (Socket down = new Socket()) {
      down.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      assertRefused(
          yaml -> yaml.replaceFirst(":\\d+/" + role, ":" + down.getLocalPort() + "/" + role),
          3,
          "Cannot connect to the " + role,
          role + ".url");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"source", "warehouse"})
  void aWrongPassword(String role) throws IOException {
    String user = "guarded_" + role;
    Path rules = Path.of(fresh.source.value("SHOW hba_file"));
    Files.writeString(rules, "host all " + user + " 127.0.0.1/32 md5\n" + Files.readString(rules));
    fresh.source.execute("CREATE USER " + user + " PASSWORD 'right'", "SELECT pg_reload_conf()");
    Db withoutPassword = new Db(fresh.source.url().replace("=postgres", "=" + user));
    fresh.eventually(() -> assertThatThrownBy(() -> withoutPassword.connect().close()));
    Path password = Files.writeString(directory.resolve("password"), "not-the-secret");

    List<String> messages =
        assertRefused(
            yaml ->
                yaml.replaceFirst(
                    "(/" + role + "_\\d+)\\?user=postgres",
                    "$1\n  username: " + user + "\n  password-file: " + password),
            3,
            "Cannot connect to the " + role,
            "the username and the password");

    assertThat(messages).noneMatch(message -> message.contains("not-the-secret"));
  }

  @Test
  void runBeforeInit() {
    assertThat(fresh.cli("run").exitsWith(1).err()).contains("Run `tidemark init`");
    assertThat(contents(fresh.warehouse)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "execution.checkpointing.unaligned.enabled=true, unaligned.enabled to false",
    "execution.checkpointing.mode=AT_LEAST_ONCE, EXACTLY_ONCE",
    "execution.checkpointing.interval=0, Checkpoint interval",
    "parallelism.default=many, parallelism.default",
    "execution.state-recovery.path=no-such-savepoint, no-such-savepoint"
  })
  void aBadFlinkSetting(String setting, String said) {
    List<String> before = contents(initialized.warehouse);

    Cli run = initialized.cli("run", "-D", setting).exitsWith(2);

    assertThat(run.err()).contains(said).doesNotContain("\tat ");
    assertThat(contents(initialized.warehouse)).isEqualTo(before);
  }

  private List<String> assertRefused(
      UnaryOperator<String> mistake, int exitCode, String cause, String fix) throws IOException {
    List<String> messages = new ArrayList<>();
    for (TestPipeline pipeline : List.of(fresh, initialized)) {
      Path file = directory.resolve("pipeline.yaml");
      Files.writeString(file, mistake.apply(Files.readString(pipeline.file())));
      List<String> before = contents(pipeline.warehouse);
      for (String command : List.of("init", "run")) {
        Cli refused = Cli.run(command, "-f", file.toString()).exitsWith(exitCode);
        assertThat(refused.err()).contains(cause, fix).doesNotContain("\tat ").hasSizeLessThan(600);
        assertThat(contents(pipeline.warehouse)).as("after " + command).isEqualTo(before);
        assertThat(refused.out()).isEmpty();
        messages.add(refused.err());
      }
    }
    return messages;
  }

  /** Every table with all its rows. */
  private static List<String> contents(Db db) {
    return db.rows(
        """
        SELECT schemaname, tablename,
          query_to_xml(format('TABLE %I.%I', schemaname, tablename), true, false, '')::text
        FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema') ORDER BY 1, 2\
        """);
  }
}
