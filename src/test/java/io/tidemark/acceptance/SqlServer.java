package io.tidemark.acceptance;

import static org.awaitility.Awaitility.await;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.tidemark.testing.Db;
import io.tidemark.testing.TestPipeline;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.testcontainers.mssqlserver.MSSQLServerContainer;

/** A real SQL Server with Agent running, and a login that is sysadmin. */
final class SqlServer implements Server {
  private static final Logger LOG = LoggerFactory.getLogger(SqlServer.class);
  private static final String IMAGE = "mcr.microsoft.com/mssql/server:2022-latest";

  /**
   * Agent is starting (14258), has won a deadlock, has not yet let go of a database, or is still
   * starting or stopping a job (22022).
   */
  private static final RetryPolicy<Object> WHILE_AGENT_IS_IN_THE_WAY =
      RetryPolicy.builder()
          .handleIf(
              e ->
                  String.valueOf(e.getMessage())
                      .matches("(?s).*(14258|deadlock|in use|22022|refused because).*"))
          .withDelay(Duration.ofSeconds(2))
          .withMaxRetries(30)
          .build();

  private final TdsLogin login;
  private final Map<Db, ScheduledExecutorService> tickers = new HashMap<>();

  SqlServer(TdsLogin login) {
    this.login = login;
  }

  /** Developer edition, whose licence this accepts. Testcontainers removes it when the JVM ends. */
  static SqlServer inContainer() {
    MSSQLServerContainer container =
        new MSSQLServerContainer(IMAGE)
            .acceptLicense()
            .withEnv("MSSQL_AGENT_ENABLED", "true")
            .withEnv("MSSQL_PID", "Developer")
            .withUrlParam("encrypt", "true")
            .withUrlParam("trustServerCertificate", "true");
    container.start();
    TdsLogin login =
        new TdsLogin(
            container.getJdbcUrl() + ";user=" + container.getUsername(), container.getPassword());
    await("SQL Server Agent to start")
        .atMost(TestPipeline.PATIENCE)
        .pollInterval(Duration.ofSeconds(1))
        .ignoreExceptions()
        .until(
            () ->
                login.master().count("sys.dm_exec_sessions WHERE program_name LIKE 'SQLAgent%'")
                    > 0);
    return new SqlServer(login);
  }

  @Override
  public Kind kind() {
    return Kind.SQL_SERVER;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A tick reports its own failure.
  public Db createSource() {
    Db source = create("ALLOW_SNAPSHOT_ISOLATION");
    administer(source, "EXEC sys.sp_cdc_enable_db");
    source.execute("CREATE TABLE dbo.Tick (ID bigint IDENTITY PRIMARY KEY)");
    enableCdc(source, "dbo", "Tick");
    pollEverySecond(source);
    ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
    ticker.scheduleWithFixedDelay(() -> tick(source), 0, 500, TimeUnit.MILLISECONDS);
    tickers.put(source, ticker);
    return source;
  }

  /** Tests wait for capture often. A new interval applies once its job has restarted. */
  private static void pollEverySecond(Db source) {
    administer(source, "EXEC sys.sp_cdc_change_job @job_type = N'capture', @pollinginterval = 1");
    await("capture to start")
        .atMost(TestPipeline.PATIENCE)
        .until(() -> source.count("sys.dm_cdc_log_scan_sessions WHERE session_id > 0") > 0);
    administer(source, "EXEC sys.sp_cdc_stop_job @job_type = N'capture'");
    administer(source, "EXEC sys.sp_cdc_start_job @job_type = N'capture'");
  }

  /** Without captured commits, the maximum LSN would pass the log's end only every five minutes. */
  private static void tick(Db source) {
    try {
      source.execute("INSERT INTO dbo.Tick DEFAULT VALUES");
    } catch (IllegalStateException e) {
      LOG.warn("A tick failed: {}", e.getMessage());
    }
  }

  /** Its collation is case-sensitive and not the server's, to show any reliance on either. */
  @Override
  public Db createWarehouse() {
    return create("READ_COMMITTED_SNAPSHOT", "COLLATE Latin1_General_100_CS_AS");
  }

  private Db create(String option, String... clauses) {
    String name = TdsLogin.newName();
    login
        .master()
        .execute(
            "CREATE DATABASE " + name + " " + String.join(" ", clauses),
            "ALTER DATABASE " + name + " SET " + option + " ON");
    return login.database(name);
  }

  @Override
  public void drop(Db database) {
    String name = TdsLogin.nameOf(database);
    ScheduledExecutorService ticker = tickers.remove(database);
    if (ticker != null) {
      ticker.shutdown();
      await("the last tick").atMost(TestPipeline.PATIENCE).until(ticker::isTerminated);
      // This also removes the database's Agent jobs.
      administer(database, "EXEC sys.sp_cdc_disable_db");
    }
    // Not SINGLE_USER, whose one connection Agent could take.
    administer(
        login.master(),
        "ALTER DATABASE "
            + name
            + " SET RESTRICTED_USER WITH ROLLBACK IMMEDIATE; DROP DATABASE "
            + name);
  }

  @Override
  public Db createLogin(Db database, String name) {
    return login.createLogin(database, name);
  }

  @Override
  public void dropLogin(String name) {
    // `tidemark enable` gives a source's login a user there.
    login.database("msdb").execute("DROP USER IF EXISTS " + name);
    Server.whenLetGo(login.master(), "DROP LOGIN " + name);
  }

  @Override
  public void enableCdc(Db source, String schema, String table) {
    administer(
        source,
        "EXEC sys.sp_cdc_enable_table @source_schema = N'%s', @source_name = N'%s', @role_name = NULL, @supports_net_changes = 0"
            .formatted(schema.replace("'", "''"), table.replace("'", "''")));
  }

  private static void administer(Db database, String batch) {
    Failsafe.with(WHILE_AGENT_IS_IN_THE_WAY).run(() -> database.execute(batch));
  }
}
