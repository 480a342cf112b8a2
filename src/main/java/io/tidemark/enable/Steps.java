package io.tidemark.enable;

import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The SQL of each part of the script, for one kind of server. A method returns a {@link Step} if
 * the step's comment also depends on the server. Names must be spelled as in the catalog.
 */
interface Steps {
  static Steps of(EnableOptions options) {
    return switch (options.platform()) {
      case SQL_SERVER, RDS, CLOUD_SQL, AZURE_SQL -> new SqlServerSteps(options);
      case SANDBOX -> new SandboxSteps(options);
    };
  }

  String howToRun();

  /** What follows each step in the printed script. */
  String batchEnd();

  /** What to do about a step's failure, if the server's error tells. */
  Optional<String> advice(SQLException fault);

  /** Stops the script before it changes the wrong database. */
  String requireTables(List<TableName> tables);

  /** Stops the script before it makes the application's writes fail. */
  List<Step> protectWrites(List<WantedTable> tables);

  /** CDC and snapshot isolation. */
  List<Step> prepareDatabase();

  Step createRole();

  /** Adds a capture instance, unless the table has one that serves. */
  Step capture(WantedTable table);

  /** Captures the marker or the context table, under the default instance name. */
  Step captureOwn(TableName table);

  /** The schema of the marker and context tables. */
  String createOwnSchema();

  String createMarker();

  AuthorSteps authors();

  /**
   * Lets the role read the tables, their definitions, and the views that a fact's own query reads.
   */
  List<Step> grantReading(List<TableName> tables, List<TableName> views);

  /**
   * Grants the role the change tables of the tables that it may read, and no others. That includes
   * the notes on authors if one of those tables has the trigger.
   */
  String grantChanges();

  List<Step> admit(String login);

  String setRetention(Duration retention);

  /** Leaves capture running, with the polling interval if one is given. */
  List<Step> runCapture(@Nullable Duration pollingInterval);
}
