package io.tidemark.cli.demo;

import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One sale that is made, changed and deleted, over and over and slowly enough to watch. Nothing
 * else has its product, so every fact row for that product is the result of the latest change.
 */
final class FollowedSale {
  private static final Duration BETWEEN_CHANGES = Duration.ofMillis(1500);
  private static final int PRODUCT = 1001;

  /** The followed sale has the id 0, which is free since the shop counts from 1. */
  private static final String THE_SALE = " WHERE ID = 0";

  private static final List<Change> CHANGES =
      List.of(
          new Change(
              "INSERT 2 items for 199.98",
              "INSERT INTO %s VALUES (0, 1, %s, CURRENT_DATE, 2, 199.98)"
                  .formatted(Shop.TABLE, PRODUCT)),
          new Change(
              "UPDATE revenue to 179.98",
              "UPDATE " + Shop.TABLE + " SET Revenue = 179.98" + THE_SALE),
          new Change(
              "UPDATE salesperson to 2",
              "UPDATE " + Shop.TABLE + " SET SalesPersonID = 2" + THE_SALE),
          new Change("DELETE the sale", "DELETE FROM " + Shop.TABLE + THE_SALE));

  private final Database source;
  private final Database warehouse;
  private int made;
  private boolean awaited;
  private Instant changedAt = Instant.EPOCH;
  private long lastAuditId;

  private record Change(String description, String statement) {}

  record FactRow(long auditId, int salesPerson, long quantity, BigDecimal revenue) {}

  /** A change, and the rows that it had added to the facts so long after its commit. */
  record Result(String change, List<FactRow> rows, Duration after) {}

  FollowedSale(Database source, Database warehouse) {
    this.source = source;
    this.warehouse = warehouse;
  }

  void changeIfDue() {
    if (!awaited && Instant.now().isAfter(changedAt.plus(BETWEEN_CHANGES))) {
      made++;
      awaited = source.call(sql -> sql.update(latest().statement())) > 0;
      changedAt = Instant.now();
    }
  }

  /** Gives each change's result once, when it has reached the warehouse. */
  Optional<Result> published() {
    if (!awaited) {
      return Optional.empty();
    }
    String query =
        "SELECT AuditID, SalesPersonID, Quantity, Revenue FROM fact.SalesDetail"
            + " WHERE ProductID = ? AND AuditID > ? ORDER BY AuditID, SalesPersonID";
    Sql.Mapper<FactRow> read =
        row -> new FactRow(row.getLong(1), row.getInt(2), row.getLong(3), row.getBigDecimal(4));
    List<FactRow> rows = warehouse.call(sql -> sql.list(query, read, PRODUCT, lastAuditId));
    if (rows.isEmpty()) {
      return Optional.empty();
    }
    awaited = false;
    lastAuditId = rows.get(rows.size() - 1).auditId();
    return Optional.of(
        new Result(latest().description(), rows, Duration.between(changedAt, Instant.now())));
  }

  private Change latest() {
    return CHANGES.get((made - 1) % CHANGES.size());
  }
}
