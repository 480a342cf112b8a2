package io.tidemark.acceptance;

import static io.tidemark.acceptance.Server.whenLetGo;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.enable.EnableOptions;
import io.tidemark.model.TableName;
import io.tidemark.sandbox.Capture;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.testing.Db;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Babelfish for PostgreSQL, which speaks TDS and T-SQL but has no CDC. The sandbox's capture reads
 * its log through the PostgreSQL port. This adds functions to the server's {@code sys} schema, so
 * use a server that is kept for tests.
 */
final class Babelfish implements Server {
  /** All of its databases share one log and one capture, so there is one source at a time. */
  private static final String SOURCE = "tidemark_source";

  /** Makes the binary types read the hexadecimal text that capture writes. */
  private static final String HEX_INPUT = "-c babelfishpg_tsql.dump_restore=on";

  private static final Pattern TABLE_GRANT =
      Pattern.compile("(?m)^GRANT [A-Z, ]+ ON \\[(\\w+)]\\.\\[(\\w+)] TO .*");

  private final TdsLogin login;
  private final Db postgres;
  private Connection turn;
  private Capture capture;

  Babelfish(TdsLogin login, String postgresUrl) {
    this.login = login;
    this.postgres = new Db(postgresUrl);
  }

  @Override
  public Kind kind() {
    return Kind.BABELFISH;
  }

  @Override
  public Db createSource() {
    Db source = login.database(SOURCE);
    try {
      awaitTurn();
      removeSource();
      login.master().execute("CREATE DATABASE " + SOURCE);
      source.execute("CREATE SCHEMA cdc", resource("babelfish-tables.sql"));
      String url =
          postgres.url()
              + (postgres.url().contains("?") ? "&" : "?")
              + "options="
              + URLEncoder.encode(HEX_INPUT, UTF_8);
      capture = Capture.start(url, SOURCE + "_cdc", Duration.ofMillis(20), Duration.ofMillis(200));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    postgres.execute(resource("babelfish-functions.sql"));
    return source;
  }

  /** Another run of the suite may be using the source. */
  private void awaitTurn() throws SQLException {
    if (turn == null) {
      turn = postgres.connect();
      try (Statement statement = turn.createStatement()) {
        statement.execute("SELECT pg_advisory_lock(hashtext('" + SOURCE + "'))");
      }
    }
  }

  private void removeSource() {
    if (capture != null) {
      capture.close();
    }
    whenLetGo(
        postgres,
        "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots"
            + " WHERE database = current_database() AND starts_with(slot_name, 'cdc_capture_')");
    postgres.execute(
        "DROP PUBLICATION IF EXISTS cdc_capture", "DROP SCHEMA IF EXISTS cdc_capture CASCADE");
    whenLetGo(login.master(), "DROP DATABASE IF EXISTS " + SOURCE);
  }

  @Override
  public Db createWarehouse() {
    String name = TdsLogin.newName();
    login.master().execute("CREATE DATABASE " + name);
    return login.database(name);
  }

  @Override
  public void drop(Db database) {
    String name = TdsLogin.nameOf(database);
    if (name.equals(SOURCE)) {
      removeSource();
    } else {
      whenLetGo(login.master(), "DROP DATABASE " + name);
    }
  }

  @Override
  public Db createLogin(Db database, String name) {
    return login.createLogin(database, name);
  }

  @Override
  public void dropLogin(String name) {
    whenLetGo(login.master(), "DROP LOGIN " + name);
  }

  /** It has no VIEW DEFINITION, and the login gets nothing in its place. */
  @Override
  public void grant(Db database, String statement) {
    if (!statement.startsWith("GRANT VIEW DEFINITION ")) {
      database.execute(statement);
    }
  }

  /**
   * The script of {@code enable} cannot run here, so this takes its plain grants from it, and gives
   * the login the change tables of those tables. Babelfish has no right to view definitions or
   * state, and no msdb.dbo.cdc_jobs. The login gets nothing in their place.
   */
  @Override
  public void enable(Site site, String name, String option) {
    String script = site.pipeline.cli("enable", "--login", name, option).exitsWith(0).out();
    if (script.contains("CREATE TABLE [tidemark].[Marker]")) {
      site.write(
          "CREATE SCHEMA tidemark", "CREATE TABLE tidemark.Marker (Token bigint PRIMARY KEY)");
    }
    String role = EnableOptions.roleFor(name);
    site.write("CREATE ROLE " + role, "ALTER ROLE " + role + " ADD MEMBER " + name);
    List<TableName> ofCdc = new ArrayList<>(Catalog.CDC_RECORDS);
    for (MatchResult grant : TABLE_GRANT.matcher(script).results().toList()) {
      site.write(grant.group());
      enableCdc(site.source, grant.group(1), grant.group(2));
      ofCdc.add(new TableName("cdc", grant.group(1) + "_" + grant.group(2) + "_CT"));
    }
    ofCdc.forEach(table -> site.write("GRANT SELECT ON " + table + " TO " + role));
  }

  @Override
  public void enableCdc(Db source, String schema, String table) {
    postgres.execute(
        "CALL cdc_capture.enable_table('%s', '%s')"
            .formatted(schema.replace("'", "''"), table.replace("'", "''")));
  }

  private static String resource(String name) {
    try (InputStream in = Babelfish.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
