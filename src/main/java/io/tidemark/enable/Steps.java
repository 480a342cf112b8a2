package io.tidemark.enable;

import io.tidemark.model.TableName;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How one kind of server spells each part of the script. Names are as its catalog has them. */
interface Steps {
  String howToRun();

  /** Stops the script before it changes the wrong database. */
  Step requireTables(List<TableName> tables);

  /** Stops the script before it makes the application's writes fail. */
  List<Step> protectWrites(List<WantedTable> tables);

  /** CDC and snapshot isolation. */
  List<Step> prepareDatabase();

  Step createRole();

  /** Adds a capture instance, unless the table has one that serves. */
  Step capture(WantedTable table);

  /** The marker or the context table, whose instance has the default name. */
  Step captureOwn(TableName table);

  /** The schema of the marker and context tables. */
  Step createOwnSchema();

  Step createMarker();

  AuthorSteps authors();

  List<Step> grantReading(List<TableName> tables);

  List<Step> admit(String login);

  Step setRetention(Duration retention);

  /** Leaves capture running, with the polling interval if one is given. */
  List<Step> runCapture(@Nullable Duration pollingInterval);
}
