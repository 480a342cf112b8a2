package io.tidemark.status;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.LowMarks;
import io.tidemark.protocol.SourceLog;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.plan.Plan;
import io.tidemark.warehouse.control.PipelineState;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the source's tables and capture instances differ from what the pipeline last published.
 *
 * @param problem what would stop a job that started now
 */
public record SchemaReport(List<Table> tables, @Nullable TidemarkException problem) {

  /**
   * A source table.
   *
   * @param instance the one in use at the published mark
   * @param uncaptured the table's columns that this instance lacks
   */
  public record Table(
      TableName name, String instance, List<String> uncaptured, @Nullable OldInstance old) {}

  /** The older of a table's two capture instances. */
  public record OldInstance(String name, boolean droppable, String reason) {}

  static SchemaReport read(Sql source, SourceLog log, FeedConfig config, PipelineState state)
      throws SQLException {
    Plan plan = null;
    TidemarkException problem = null;
    try {
      plan = Plan.bind(source, config, state);
      Mark mark = state.row().mark();
      // A pending resync does not need the changes since the mark, and neither does a new fact.
      if (mark != null && state.resyncs().isEmpty()) {
        LowMarks.after(log, mark).require(plan.of(state.liveFacts()).followed(), state.captures());
      }
    } catch (TidemarkException e) {
      problem = e;
    }
    List<Table> tables = new ArrayList<>();
    for (Capture used : state.captures()) {
      SourceTable table = new Catalog(source).table(used).orElse(null);
      if (table != null) {
        tables.add(
            new Table(
                used.table(), used.instance(), uncaptured(table, used), old(table, used, plan)));
      }
    }
    return new SchemaReport(tables, problem);
  }

  private static List<String> uncaptured(SourceTable table, Capture used) {
    List<SourceColumn> stored =
        table.columns().stream().filter(column -> !column.computed()).toList();
    return table.instances().stream()
        .filter(instance -> instance.identity().isSameInstance(used))
        .flatMap(instance -> lacking(instance, stored).stream())
        .toList();
  }

  private static List<String> lacking(CaptureInstance instance, List<SourceColumn> columns) {
    return columns.stream()
        .filter(column -> instance.find(column).isEmpty())
        .map(SourceColumn::name)
        .distinct()
        .toList();
  }

  private static @Nullable OldInstance old(SourceTable table, Capture used, @Nullable Plan plan) {
    if (table.instances().size() < 2) {
      return null;
    }
    CaptureInstance newer = table.instances().get(0);
    String old = table.instances().get(1).name();
    if (plan == null) {
      return new OldInstance(old, false, "the pipeline does not fit the source as it is now");
    }
    List<String> lacking = lacking(newer, plan.columnsRead(table));
    if (!lacking.isEmpty()) {
      return new OldInstance(old, false, newer.name() + " lacks " + String.join(", ", lacking));
    }
    if (newer.rowKey().isEmpty() && !table.instances().get(1).rowKey().isEmpty()) {
      return new OldInstance(old, false, newer.name() + " has no key");
    }
    return newer.identity().isSameInstance(used)
        ? new OldInstance(old, true, "this pipeline has moved to " + newer.name())
        : new OldInstance(old, false, "the published mark has not yet moved to " + newer.name());
  }
}
