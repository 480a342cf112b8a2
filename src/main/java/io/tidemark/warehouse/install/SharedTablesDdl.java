package io.tidemark.warehouse.install;

import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.Lsn;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.publish.FactTable;
import java.sql.SQLException;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Creates the audit and high-water mark tables. If a pipeline gets other ones, its audit ids go on
 * rising and its marks move along.
 */
record SharedTablesDdl(Sql sql, Script script, PipelineConfig config) {
  void planAudit(long lastAuditId) throws SQLException {
    Optional<TableShape> existing = TableShape.find(sql, config.auditTable());
    TableShape audit =
        existing.isPresent()
            ? existing.get()
            : create(
                config.auditTable(),
                "AuditID ${identity} PRIMARY KEY",
                "CreateDate ${auditTime} NOT NULL",
                "NumRecords bigint NOT NULL");
    if (lastAuditId > 0
        && (existing.isEmpty()
            || new AuditTable(audit, config.name()).hasFallenBack(sql, lastAuditId))) {
      long highest =
          existing.isEmpty()
              ? 0
              : sql.number(
                  "SELECT MAX(%s) FROM %s"
                      .formatted(audit.quoted(FactTable.AUDIT_ID), audit.quoted()));
      long used = Math.max(lastAuditId, highest);
      script.add(WarehouseDialect.of(sql.dialect()).raiseAuditIds(audit, used));
      script.note("The audit ids in %s go on above %s.".formatted(config.auditTable(), used));
    }
  }

  TableShape planMarks() throws SQLException {
    Optional<TableShape> existing = TableShape.find(sql, config.hwmTable());
    return existing.isPresent()
        ? existing.get()
        : create(
            config.hwmTable(),
            "captureInstance ${name} NOT NULL PRIMARY KEY",
            "maxLSN varchar(42) NOT NULL",
            "numRecords bigint NOT NULL");
  }

  /**
   * Copies what the former table says, so that a mark which something else has moved is still
   * noticed.
   */
  void carryMarks(String formerName, TableShape hwm, Lsn published) throws SQLException {
    String[] parts = formerName.split("\\.", 2);
    Optional<TableShape> former = TableShape.find(sql, new TableName(parts[0], parts[1]));
    Captures captures = new Captures(sql, config.name());
    boolean hwmExists = TableShape.locate(sql, config.hwmTable()).isPresent();
    for (Capture capture : captures.stored()) {
      String instance = capture.instance();
      if (hwmExists
          && captures
              .highWaterMark(hwm, instance)
              .filter(published.toString()::equalsIgnoreCase)
              .isPresent()) {
        continue;
      }
      Optional<String> mark =
          former.isEmpty() ? Optional.empty() : captures.highWaterMark(former.get(), instance);
      String key = sql.dialect().literal(instance);
      script.add(
          "DELETE FROM %s WHERE LOWER(%s) = LOWER(%s)"
              .formatted(hwm.quoted(), hwm.quoted("captureInstance"), key));
      script.add(
          "INSERT INTO %s (%s, %s, %s) VALUES (%s, %s, 0)"
              .formatted(
                  hwm.quoted(),
                  hwm.quoted("captureInstance"),
                  hwm.quoted("maxLSN"),
                  hwm.quoted("numRecords"),
                  key,
                  sql.dialect().literal(mark.orElse(published.toString()))));
      script.note(
          "The mark of %s is now kept in %s. Its row in %s stays behind."
              .formatted(instance, config.hwmTable(), formerName));
    }
  }

  /** Each definition starts with the column's name. */
  private TableShape create(TableName typed, String... definitions) {
    TableName name = script.place(typed);
    script.add(
        "CREATE TABLE %s (%s)"
            .formatted(
                sql.dialect().quote(name), script.withTypes(String.join(", ", definitions))));
    return new TableShape(
        sql.dialect(),
        name,
        Stream.of(definitions)
            .map(
                each ->
                    new TableShape.Column(
                        script.nameFor(each.substring(0, each.indexOf(' '))), null, false))
            .toList());
  }
}
