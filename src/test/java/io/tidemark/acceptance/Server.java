package io.tidemark.acceptance;

import static org.awaitility.Awaitility.await;

import io.tidemark.testing.Db;
import io.tidemark.testing.TestPipeline;
import java.time.Duration;

/** What the suite must do differently on each kind of server. */
interface Server {
  enum Kind {
    SANDBOX,
    BABELFISH,
    SQL_SERVER
  }

  Kind kind();

  /** An empty database with CDC on, in which capture passes each commit within seconds. */
  Db createSource();

  Db createWarehouse();

  void drop(Db database);

  /** A new login, which may connect to the database and has no other right of its own. */
  Db createLogin(Db database, String name);

  /** Once its databases are dropped. */
  void dropLogin(String name);

  /** Runs a statement that gives a login a right, as far as this server has that right. */
  default void grant(Db database, String statement) {
    database.execute(statement);
  }

  /** Captures the tables of the site's pipeline, and lets the login read them. */
  default void enable(Site site, String login, String option) {
    site.pipeline.cli("enable", "--apply", "--login", login, option).exitsWith(0);
  }

  /** The names are bare, and the capture instance is named {@code schema_table}. */
  void enableCdc(Db source, String schema, String table);

  /** Turns on those of SQL Server's ways that an imitation leaves off by default. */
  default void setAwkward(Db source, boolean awkward) {}

  /** The suite's T-SQL, in this server's spelling. */
  default String sql(String tsql) {
    return tsql;
  }

  /** A server notices a moment late that a client has gone. */
  static void whenLetGo(Db database, String statement) {
    await(statement)
        .atMost(TestPipeline.PATIENCE)
        .pollDelay(Duration.ZERO)
        .ignoreExceptions()
        .untilAsserted(() -> database.execute(statement));
  }
}
