package io.tidemark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.testing.Job;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.Retention;
import io.tidemark.testing.Sales;
import io.tidemark.testing.Stops;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Each error is provoked, and then its message is obeyed to the letter: every command that it names
 * is run, in order. {@code check} must find the cause, and the others must mend it.
 */
class ErrorCodesTest {
  private static final Pattern COMMAND = Pattern.compile("`tidemark ([^`]+)`");
  private static final String SNAPSHOT = "NAME";

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline().tune("retry-for", "4s");

  /**
   * @param commands those that the message is expected to name
   * @param byHand what the message asks for in words
   */
  private record Trouble(String message, List<String> commands, Runnable byHand) {
    Trouble(String message, String... commands) {
      this(message, List.of(commands), () -> {});
    }

    Trouble asking(String words, Runnable deed) {
      assertThat(message).contains(words);
      return new Trouble(message, commands, deed);
    }
  }

  @ParameterizedTest
  @EnumSource(ErrorCode.class)
  void obeyingTheMessageMendsTheCause(ErrorCode code) {
    pipeline.source.execute(Sales.insert(1, 1, 1, 1, "10"));

    Trouble trouble = provoke(code);

    assertThat(trouble.message()).contains("[" + code + "]");
    List<String> named =
        COMMAND.matcher(trouble.message()).results().map(found -> found.group(1)).toList();
    assertThat(named).as(trouble.message()).isEqualTo(trouble.commands());
    if (named.contains("check")) {
      assertThat(pipeline.cli("check").exitsWith(1).out()).contains("GRANT INSERT");
    }
    trouble.byHand().run();
    pipeline.awaitCaptured();
    for (String command : named) {
      // Without --apply, enable prints the SQL for someone to run.
      pipeline.cli((command.equals("enable") ? "enable --apply" : command).split(" ")).exitsWith(0);
    }
    Stops.awaitResynced(pipeline.start().awaitLoaded());
    sell(99);
    String quantities =
        "SELECT ProductID, SUM(Quantity) FROM %s GROUP BY ProductID HAVING SUM(Quantity) <> 0";
    pipeline.assertSame(quantities.formatted(Sales.TABLE), quantities.formatted(Sales.FACT_TABLE));
    pipeline.cli("verify").exitsWith(0);
  }

  /** A switch without a default, so that a new code does not compile until it has a case. */
  private Trouble provoke(ErrorCode code) {
    return switch (code) {
      case BAD_PIPELINE -> {
        pipeline.init().define(Sales.FACT.replace("Revenue", "Revenu"));
        yield new Trouble(atStart())
            .asking("Did you mean revenue?", () -> pipeline.define(Sales.FACT));
      }
      case BAD_FLINK_SETTINGS -> {
        String key = "execution.checkpointing.unaligned.enabled";
        pipeline.init().flink(key, "true");
        yield new Trouble(assertThrows(TidemarkException.class, pipeline::start).getMessage())
            .asking(key + " to false", () -> pipeline.flink(key, "false"));
      }
      case UNREACHABLE -> {
        pipeline
            .init()
            .connectThrough(
                pipeline.source.url().replace("/source_", "/absent_"), pipeline.warehouse.url());
        yield new Trouble(atStart())
            .asking(
                "source.url",
                () -> pipeline.connectThrough(pipeline.source.url(), pipeline.warehouse.url()));
      }
      case DATABASE_ERROR -> revokedRight();
      case CHECK_FAILED -> {
        pipeline.init().source.execute("CALL sys.sp_set_delayed_durability(2)");
        yield new Trouble(atStart(), "enable --marker --apply");
      }
      case NOT_INITIALIZED -> new Trouble(pipeline.cli("run").exitsWith(1).err(), "init");
      case OLDER_FORMAT -> {
        pipeline
            .init()
            .warehouse
            .execute(
                "UPDATE tidemark.SchemaVersion SET Version = 2",
                "ALTER TABLE tidemark.Fact DROP ViewShape, DROP ReachedTime CASCADE, DROP"
                    + " ReachedLSN, DROP AwaitsRebuild CASCADE, DROP Closes, DROP LastVersionID",
                "ALTER TABLE tidemark.Publish DROP UnknownFrom CASCADE, DROP AfterItsTime CASCADE",
                "ALTER TABLE tidemark.Input DROP TableID, DROP LayerTable",
                "DROP TABLE tidemark.FactVersion CASCADE");
        yield new Trouble(atStart(), "init");
      }
      case NEWER_FORMAT -> {
        pipeline.init().warehouse.execute("INSERT INTO tidemark.SchemaVersion VALUES (99)");
        yield new Trouble(atStart())
            .asking(
                "Use a newer release",
                () ->
                    pipeline.warehouse.execute(
                        "DELETE FROM tidemark.SchemaVersion WHERE Version = 99"));
      }
      case DEFINITION_CHANGED ->
          new Trouble(
              whileStopped(() -> pipeline.define(Sales.FACT.replace("SalesPersonID, ", ""))),
              "init");
      case CHANGES_PURGED ->
          new Trouble(
              whileStopped(
                  () -> {
                    sell();
                    Retention.purgeAll(pipeline);
                  }),
              "resync");
      case CAPTURE_MISSING ->
          new Trouble(
              onSource("CALL sys.sp_cdc_disable_table('staging', 'SalesDetailSource', 'all')"),
              "enable",
              "resync");
      case CAPTURE_RECREATED ->
          new Trouble(
              onSource(
                  "ALTER TABLE %1$s RENAME TO Old; CREATE TABLE %1$s (LIKE staging.Old INCLUDING ALL)"
                      .formatted(Sales.TABLE)),
              "enable --apply",
              "resync");
      case SOURCE_RESTORED ->
          new Trouble(
              whileStopped(
                  () ->
                      pipeline.source.execute(
                          "UPDATE cdc.lsn_time_mapping SET tran_id = '\\x0102'")),
              "resync");
      case MARK_MOVED ->
          new Trouble(
              whileRunning(() -> pipeline.warehouse.execute("UPDATE util.HWM SET maxLSN = '0X7F'")),
              "resync");
      case COLUMN_DROPPED ->
          new Trouble(
                  onSource("ALTER TABLE " + Sales.TABLE + " DROP Note, DROP SaleDate"),
                  "init",
                  "resync")
              .asking(
                  "or the pipeline file",
                  () -> pipeline.define(Sales.FACT.replace(", SaleDate", "")));
      case COLUMN_RETYPED ->
          new Trouble(
              onSource("ALTER TABLE " + Sales.TABLE + " ALTER Revenue TYPE decimal(19,6)"),
              "init",
              "resync");
      case UNEXPECTED_NULL -> falseNull();
      case VALUE_OVERFLOW -> {
        pipeline.warehouse.execute(
            "CREATE SCHEMA fact; CREATE TABLE fact.SalesDetail (SalesPersonID int, ProductID int,"
                + " SaleDate date, Quantity smallint, Revenue decimal(19,4), AuditID int)");
        yield new Trouble(onSource(Sales.insert(3, 1, 3, 100_000, "1")), "init --widen", "resync");
      }
      case NO_ROW_KEY -> keylessTable();
      case BAD_KEY -> {
        pipeline.define(
            Sales.FACT
                + "  - {table: dim.Sold, key: ProductID, query: SELECT ProductID FROM %s WHERE ID > 0}"
                    .formatted(Sales.TABLE));
        String message =
            whileRunning(() -> pipeline.source.execute(Sales.insert(50, 1, 1, 1, "10")));
        yield new Trouble(message, "check --rows", "resync")
            .asking(
                "Correct the source",
                () -> pipeline.source.execute("DELETE FROM " + Sales.TABLE + " WHERE ID = 50"));
      }
      case BAD_SNAPSHOT -> {
        String message =
            pipeline.init().cli("resync", "--db-snapshot", SNAPSHOT).exitsWith(1).err();
        yield new Trouble(message)
            .asking(
                "run on the source",
                () -> {
                  pipeline.source.execute(message.substring(message.indexOf("CALL")));
                  pipeline.cli("resync", "--db-snapshot", SNAPSHOT).exitsWith(0);
                });
      }
      case WRITER_ACTIVE -> {
        pipeline.init().start().awaitPublished();
        try (Job second = pipeline.startAnother(false)) {
          yield new Trouble(second.awaitFailure().getMessage()).asking("Stop it", pipeline::stop);
        }
      }
      case WRITER_DISPLACED -> {
        pipeline.init().start().awaitPublished();
        try (Job second = pipeline.startAnother(true)) {
          String message = pipeline.awaitFailure().getMessage();
          assertThat(second.hasEnded()).isFalse();
          yield new Trouble(message);
        }
      }
      case WAREHOUSE_ALTERED ->
          new Trouble(
              whileRunning(() -> pipeline.warehouse.execute("TRUNCATE dim.Audit RESTART IDENTITY")),
              "init");
      case LOG_FULL ->
          new Trouble(
                  whileRunning(
                      () ->
                          pipeline.warehouse.execute(
                              "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$"
                                  + " BEGIN RAISE disk_full; END $$",
                              "CREATE TRIGGER no_room BEFORE INSERT ON fact.SalesDetail EXECUTE"
                                  + " FUNCTION no_room()")))
              .asking("room", () -> pipeline.warehouse.execute("DROP FUNCTION no_room CASCADE"));
    };
  }

  private Trouble revokedRight() {
    String login = "clerk_of_" + pipeline.warehouse.value("SELECT current_database()");
    pipeline
        .init()
        .warehouse
        .execute(
            "CREATE ROLE %1$s LOGIN; GRANT USAGE ON SCHEMA tidemark, fact, dim, util TO %1$s;"
                    .formatted(login)
                + " GRANT ALL ON ALL TABLES IN SCHEMA tidemark, fact, dim, util TO "
                + login);
    pipeline.connectThrough(
        pipeline.source.url(), pipeline.warehouse.url().replace("user=postgres", "user=" + login));
    pipeline.start().awaitPublished();
    pipeline.warehouse.execute("REVOKE INSERT ON fact.SalesDetail FROM " + login);
    sell();
    return new Trouble(
        pipeline.awaitFailure().getMessage(),
        List.of("check"),
        () -> pipeline.warehouse.execute("GRANT INSERT ON fact.SalesDetail TO " + login));
  }

  private Trouble falseNull() {
    String message =
        whileStopped(
            () -> {
              pipeline.source.execute("DELETE FROM " + Sales.TABLE);
              pipeline.awaitCaptured();
              pipeline.source.execute("UPDATE cdc." + Sales.INSTANCE + "_CT SET ProductID = NULL");
            });
    return new Trouble(message, "enable --apply", "resync")
        .asking(
            "Turn CDC off",
            () ->
                pipeline.source.execute(
                    "CALL sys.sp_cdc_disable_table('staging', 'SalesDetailSource', 'all')"));
  }

  private Trouble keylessTable() {
    pipeline.source.execute(
        "CALL sys.sp_cdc_disable_table('staging', 'SalesDetailSource', 'all')",
        "ALTER TABLE " + Sales.TABLE + " DROP CONSTRAINT SalesDetailSource_pkey");
    Sales.enableCdc(pipeline.source);
    pipeline.init().awaitCaptured();
    pipeline.source.execute("CALL sys.sp_cdc_stop_job()");
    sell();
    pipeline.start().eventually(() -> assertThat(Leftovers.waitingScans(pipeline)).isPositive());
    pipeline.source.execute("CALL sys.sp_cdc_start_job()");
    return new Trouble(
            pipeline.awaitFailure().getMessage(), "enable", "resync --db-snapshot " + SNAPSHOT)
        .asking(
            "Give it a primary key",
            () ->
                pipeline.source.execute(
                    "ALTER TABLE " + Sales.TABLE + " ADD PRIMARY KEY (ID)",
                    "CALL sys.sp_create_snapshot('" + SNAPSHOT + "')"));
  }

  private String atStart() {
    return pipeline.start().awaitFailure().getMessage();
  }

  private String whileStopped(Runnable cause) {
    pipeline.init().start().awaitPublished().stop();
    cause.run();
    sell(3);
    return atStart();
  }

  private String whileRunning(Runnable cause) {
    pipeline.init().start().awaitPublished();
    cause.run();
    sell();
    return pipeline.awaitFailure().getMessage();
  }

  private String onSource(String statement) {
    return whileRunning(() -> pipeline.source.execute(statement));
  }

  private void sell() {
    sell(2);
  }

  private void sell(int id) {
    pipeline.source.execute(
        "INSERT INTO %s (ID, ProductID, Quantity, Revenue) VALUES (%s, %2$s, 1, 10)"
            .formatted(Sales.TABLE, id));
  }
}
