package io.tidemark.enable;

import static java.util.stream.Collectors.joining;

import io.tidemark.cdc.CaptureFence;
import io.tidemark.cdc.Platform;
import io.tidemark.cdc.changes.ChangeContext;
import io.tidemark.jdbc.Faults;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Prepares a source for a pipeline: commented batches, each of which may run twice. */
public final class EnableScript {
  static final String MARKER_COMMENT =
      """
      Create the marker table.
      A load, a resync and verify insert a row here, delete it, and wait until capture shows it.
      Without the table they can wait five minutes on an idle server.\
      """;
  static final String RETENTION_COMMENT =
      """
      Set the minutes that changes are kept, for all tables of the database.
      A pipeline that is stopped for longer needs a resync.\
      """;

  static final String CAPTURE_COMMENT =
      """
      Capture %s, unless an instance has the columns that the pipeline uses, and a key if there is one.
      The key is the primary key or another unique index, on columns that are neither nullable nor
      computed. The instance gets a number if its name is taken.\
      """;
  static final String NO_FREE_INSTANCE =
      "%s has two capture instances, which is the limit, and neither has all of %s. Drop one that"
          + " nobody reads, with sys.sp_cdc_disable_table, and run this again.";
  static final String NO_BETTER_INSTANCE =
      "%s has two capture instances, which is the limit, so it gets none with a better key or more"
          + " columns. For that, drop one with sys.sp_cdc_disable_table, and run this again.";

  private static final int RAISED_BY_SCRIPT = 50_000;
  private static final String RAISED_ON_SANDBOX = "P0001";

  private final List<Step> steps = new ArrayList<>();
  private final String header;
  private final String separator;

  public EnableScript(List<WantedTable> wanted, EnableOptions options) {
    requireOneLineNames(wanted, options);
    List<TableName> tables = wanted.stream().map(WantedTable::name).toList();
    boolean sandbox = options.platform() == Platform.SANDBOX;
    Steps server = sandbox ? new SandboxSteps(options) : new SqlServerSteps(options);
    separator = sandbox ? "" : "GO\n";
    header =
        "Prepares a source for Tidemark. It is safe to run again.\n"
            + server.howToRun()
            + (options.login() == null
                ? "\nThe pipeline file names no login. Name it with --login to give it its rights."
                : "");

    steps.add(server.requireTables(tables));
    steps.addAll(server.protectWrites(wanted));
    steps.addAll(server.prepareDatabase());
    steps.add(server.createRole());
    wanted.forEach(table -> steps.add(server.capture(table)));
    if (options.marker() || options.authors()) {
      steps.add(server.createOwnSchema());
    }
    if (options.marker()) {
      steps.add(server.createMarker());
      steps.add(server.captureOwn(CaptureFence.MARKER_TABLE));
    }
    if (options.authors()) {
      AuthorSteps authors = server.authors();
      steps.add(authors.createTable());
      steps.add(server.captureOwn(ChangeContext.TABLE));
      steps.add(authors.createRoutine());
      tables.forEach(table -> steps.add(authors.createTrigger(table)));
    }
    steps.addAll(server.grantReading(tables));
    if (options.login() != null) {
      steps.addAll(server.admit(options.login()));
    }
    if (options.retention() != null) {
      steps.add(server.setRetention(options.retention()));
    }
    steps.addAll(server.runCapture(options.pollingInterval()));
  }

  /** sqlcmd splits a script at a line that says GO, whatever quotes surround it. */
  private static void requireOneLineNames(List<WantedTable> tables, EnableOptions options) {
    Stream.of(
            tables.stream().map(table -> table.name().toString()),
            tables.stream().flatMap(table -> table.columns().stream()),
            Stream.of(options.role(), options.login()))
        .flatMap(names -> names)
        .filter(Objects::nonNull)
        .filter(name -> name.isBlank() || name.chars().anyMatch(Character::isISOControl))
        .findFirst()
        .ifPresent(
            name -> {
              throw refuse(
                  "The name \"%s\" is empty or has a control character. Use another."
                      .formatted(name.replaceAll("\\p{Cc}", "?")));
            });
  }

  static TidemarkException refuse(String message) {
    return new TidemarkException(ErrorCode.BAD_PIPELINE, message);
  }

  /** Stops at the first step that fails. Reports each step and what the server says about it. */
  public void apply(Sql sql, Consumer<String> progress) throws SQLException {
    // CDC's procedures and DDL refuse to run under snapshot isolation.
    sql.connection().setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    for (Step step : steps) {
      progress.accept(step.title());
      try {
        run(sql, step, progress);
      } catch (SQLException e) {
        Faults.throwIfTransient(e);
        throw refused(step, e);
      }
    }
  }

  private static void run(Sql sql, Step step, Consumer<String> progress) throws SQLException {
    try (Statement statement = sql.connection().createStatement()) {
      statement.setEscapeProcessing(false);
      statement.setQueryTimeout(sql.timeoutSeconds());
      // SQL Server reports a later statement's error only once the results before it are read.
      boolean hasRows = statement.execute(step.sql());
      while (hasRows || statement.getUpdateCount() != -1) {
        hasRows = statement.getMoreResults();
      }
      for (SQLWarning said = statement.getWarnings(); said != null; said = said.getNextWarning()) {
        progress.accept("  " + said.getMessage());
      }
    }
  }

  private static TidemarkException refused(Step step, SQLException fault) {
    return new TidemarkException(
        ErrorCode.DATABASE_ERROR,
        "The source refused this step: %s\n%s\n%s"
            .formatted(step.title(), fault.getMessage(), advice(fault)),
        fault);
  }

  private static String advice(SQLException fault) {
    // CDC's procedures quote the first error's number in a message of their own.
    String said = fault.getErrorCode() + " " + fault.getMessage();
    String again = "The steps before it are done, and it is safe to run again.";
    if (said.contains("15404") || said.contains("15517")) {
      return SqlServerSteps.ERROR_15404;
    }
    if (said.contains("22022") || said.contains("14258")) {
      return again + " See first that SQL Server Agent runs.";
    }
    if (fault.getErrorCode() == RAISED_BY_SCRIPT || RAISED_ON_SANDBOX.equals(fault.getSQLState())) {
      return again;
    }
    return again
        + " If a right is missing, add --admin-user, or give an administrator the script that"
        + " `tidemark enable` prints.";
  }

  @Override
  public String toString() {
    return Step.asComment(header)
        + steps.stream().map(step -> "\n" + step + separator).collect(joining());
  }
}
