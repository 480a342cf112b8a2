package io.tidemark.warehouse.fact;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.state.Column;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The table {@code _History} of a fact with a key. A row that the fact's table gains begins a
 * version, and a row that it loses ends one. An identity column numbers the versions, and no
 * statement changes or deletes one once it has ended.
 *
 * @param factId this source's row in {@code tidemark.Fact}, which records the last id given out
 */
public record HistoryTable(FactTable fact, TableShape shape, int factId) {
  public static final String FROM = "ValidFrom";
  public static final String TO = "ValidTo";
  public static final String ID = "VersionID";

  public static final List<String> OWN_COLUMNS = List.of(FROM, TO, ID);

  /**
   * Rows of the first load are valid from this time, so that a join from any older sale finds them.
   */
  private static final OffsetDateTime EARLIEST = OffsetDateTime.parse("0001-01-01T00:00:00Z");

  private static final ValueType MOMENT = new ValueType(ValueType.Kind.INSTANT, 0, 7);

  /** This table as a {@link FactTable}, to use its SQL. */
  public FactTable asFact() {
    return fact.ofAnyVersion().with(fact.definition().asRows()).in(shape);
  }

  /** Ends and begins versions for a publish's netted rows, at its commit time. */
  void follow(PublishSql sql, Fragment changes, OffsetDateTime time) throws SQLException {
    Fragment lost = KeyMatch.lost(changes);
    Fragment gained = KeyMatch.gained(changes);
    String open = new KeyMatch(asFact()).sameKey() + " AND " + isOpen();

    long ended = sql.update(Fragment.of("%s FROM %s WHERE %s", ending(time), lost, open));
    if (ended != sql.number(Fragment.of("SELECT COUNT(*) FROM %s", lost))) {
      throw new TidemarkException(
          ErrorCode.WAREHOUSE_ALTERED,
          "%s lacks the present version of a row that has changed, or has it twice. Something else has changed it. Nothing was written. Run `tidemark resync`, then start the job."
              .formatted(StoredFact.historyOf(fact.definition().table())));
    }
    if (begin(sql, gained, time) > 0
        && sql.exists(
            Fragment.of(
                "SELECT 1 AS one FROM %s WHERE (SELECT COUNT(*) FROM %s WHERE %s) > 1",
                gained, shape.quoted(), open))) {
      throw new KeyCheck(fact, sql).repeated();
    }
  }

  /**
   * Makes the present versions equal the fact after a rebuild. An unchanged row keeps its version.
   */
  public void reconcile(PublishSql sql, OffsetDateTime time) throws SQLException {
    String rows = "(" + fact.totals("1 = 1") + ") d";
    new FactWriter(asFact(), sql).boundLocks(Fragment.of("SELECT 1 AS one FROM %s", rows));
    if (!sql.exists(asFact().ownWhere("1 = 1")) && lastId(sql) == 0) {
      begin(sql, Fragment.of("%s", rows), EARLIEST);
    } else {
      String same = new KeyMatch(asFact()).sameRow();
      sql.update(
          Fragment.of(
              "%s WHERE %s AND NOT EXISTS (SELECT 1 FROM %s WHERE %s)",
              ending(time), asFact().own(isOpen()), rows, same));
      endRepeated(sql, time);
      begin(
          sql,
          Fragment.of(
              "%s WHERE NOT EXISTS (SELECT 1 FROM %s WHERE %s AND %s)",
              rows, shape.quoted(), same, isOpen()),
          time);
    }
    sql.warehouse().refreshStatistics(sql.sql(), shape.quoted());
  }

  /**
   * Where a key has two present versions, ends the newer. Only someone else's insert causes that.
   */
  private void endRepeated(PublishSql sql, OffsetDateTime time) throws SQLException {
    String key =
        fact.definition().plan().key().stream()
            .map(each -> shape.quoted(each.name()))
            .collect(joining(", "));
    sql.update(
        Fragment.of(
            "%s",
            "%1$s WHERE %2$s IN (SELECT n.id FROM (SELECT %2$s AS id, ROW_NUMBER() OVER (PARTITION BY %3$s ORDER BY %2$s) AS place FROM %4$s WHERE %5$s) n WHERE n.place > 1)"
                .formatted(
                    ending(time), shape.quoted(ID), key, shape.quoted(), asFact().own(isOpen()))));
  }

  /**
   * Counts the rows that are in the fact or among the present versions, but not in both. It is one
   * statement, so no publish can come between the two.
   */
  public long countDiffering(Sql sql) throws SQLException {
    FactTable own = asFact();
    String versions = own.definition().dimensions().stream().map(own::key).collect(joining(", "));
    String keys = Column.names(fact.keys());
    return sql.number(
        "SELECT %1$s FROM (SELECT 1 AS one FROM (SELECT %2$s, m0 FROM (%3$s) r UNION ALL SELECT %4$s, -1 FROM %5$s WHERE %6$s) u GROUP BY %2$s HAVING SUM(m0) <> 0) n"
            .formatted(
                sql.dialect().countRows(),
                keys,
                fact.rows(""),
                versions,
                shape.quoted(),
                own.own(isOpen())));
  }

  private String ending(OffsetDateTime time) {
    return "UPDATE %s SET %s = %s".formatted(shape.quoted(), shape.quoted(TO), literal(time));
  }

  /** Begins a version for each row of {@code rows}, a FROM clause that calls them {@code d}. */
  private long begin(PublishSql sql, Fragment rows, OffsetDateTime time) throws SQLException {
    Map<String, String> values = new LinkedHashMap<>();
    for (Field column : asFact().definition().dimensions()) {
      String stored = new KeyMatch(asFact()).signed(column);
      values.put(
          column.name(),
          column.type().equals(ValueType.BINARY) ? shape.dialect().binaryOf(stored) : stored);
    }
    values.putAll(asFact().owner());
    values.put(FROM, literal(time));
    long begun =
        sql.update(
            Fragment.of(
                "INSERT INTO %s (%s) SELECT %s FROM %s",
                shape.quoted(),
                values.keySet().stream().map(shape::quoted).collect(joining(", ")),
                String.join(", ", values.values()),
                rows));
    if (begun > 0) {
      requireNewIds(sql, begun);
    }
    return begun;
  }

  /** Fails if the new ids have been given out before, as after a restore or a TRUNCATE. */
  private void requireNewIds(PublishSql sql, long begun) throws SQLException {
    long last = lastId(sql);
    long highest =
        sql.sql().number("SELECT MAX(%s) FROM %s".formatted(shape.quoted(ID), shape.quoted()));
    if (highest - begun < last) {
      throw new TidemarkException(
          ErrorCode.WAREHOUSE_ALTERED,
          "%s would give ids that it has given before, so it has been restored or truncated. Nothing was written. Restart its identity column above %s, then run `tidemark resync`, and start the job."
              .formatted(StoredFact.historyOf(fact.definition().table()), last));
    }
    sql.sql()
        .update("UPDATE tidemark.Fact SET LastVersionID = ? WHERE FactID = ?", highest, factId);
  }

  private long lastId(PublishSql sql) throws SQLException {
    return sql.sql().number("SELECT LastVersionID FROM tidemark.Fact WHERE FactID = ?", factId);
  }

  private String isOpen() {
    return shape.quoted() + "." + shape.quoted(TO) + " IS NULL";
  }

  private String literal(OffsetDateTime time) {
    return Values.literal(shape.dialect(), time, MOMENT);
  }
}
