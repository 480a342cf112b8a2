package io.tidemark.check;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.Findings;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import java.sql.SQLException;
import java.util.Collection;
import java.util.function.Predicate;

/**
 * What makes a captured table's changes differ from its rows, with no error from SQL Server.
 *
 * @param used the columns that the pipeline reads
 */
record TableCheck(Sql sql, Findings findings, SourceTable table, Collection<SourceColumn> used) {
  void run() throws SQLException {
    if (!table.instances().isEmpty()) {
      findings.ok(
          "%s is captured by %s."
              .formatted(
                  table.name(),
                  table.instances().stream().map(CaptureInstance::name).collect(joining(" and "))));
      unreadableInstances();
      rowKey();
      partitionSwitching();
    }
    table.maskProblem(used).ifPresent(findings::problem);

    largeObjects();
    CheckDialect.of(sql.dialect()).moreChecks(this);
  }

  private void unreadableInstances() {
    for (CaptureInstance instance : table.unreadable()) {
      findings.warning(
          "This login may not read the capture instance %s of %s, so the job does not move to it. If it should, `tidemark enable` grants the right."
              .formatted(instance.name(), table.name()));
    }
  }

  private void rowKey() {
    table.instancesWith(used).stream()
        .findFirst()
        .filter(instance -> instance.rowKey().isEmpty())
        .ifPresent(
            instance ->
                findings.warning(
                    instance.whyNoKey(table.name())
                        + " Until then a load, a resync and verify fail if it changes meanwhile."));
  }

  private void partitionSwitching() throws SQLException {
    String query =
        """
        SELECT COUNT(*) FROM cdc.change_tables t JOIN sys.partitions p ON p.object_id = t.source_object_id
        WHERE t.source_object_id = ? AND t.partition_switch = 1 AND p.partition_number > 1\
        """;
    if (count("Partition switching", query) > 0) {
      findings.warning(
          ("%s allows partition switching, which CDC does not record. Run `tidemark resync` after"
                  + " each switch, or replace its capture instance with one made with"
                  + " @allow_partition_switch = 0.")
              .formatted(table.name()));
    }
  }

  /** A fact that uses one of the legacy types is refused when it is bound. */
  private void largeObjects() {
    String legacy = names(used, SourceColumn::isLegacyLargeObject);
    if (!legacy.isEmpty()) {
      findings.warning(
          "CDC does not record the old values of %s in %s. Change the type to a (max) one. %s"
              .formatted(legacy, table.name(), SourceColumn.ALTER_WITHOUT_CDC));
    }
    String max = names(used, column -> column.isMax() && !column.isLegacyLargeObject());
    if (!max.isEmpty()) {
      findings.ok(
          "CDC omits the old value of %s in %s when an update keeps it. It is rebuilt from the new."
              .formatted(max, table.name()));
    }
  }

  private long count(String what, String query) throws SQLException {
    return Refusals.ask(
            findings, what + " on " + table.name(), () -> sql.number(query, table.objectId()))
        .orElse(0L);
  }

  static String names(Collection<SourceColumn> columns, Predicate<SourceColumn> test) {
    return columns.stream().filter(test).map(SourceColumn::name).distinct().collect(joining(", "));
  }
}
