package io.tidemark.warehouse.fact;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.warehouse.fact.AfterClose.Kind;
import io.tidemark.warehouse.state.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Compares the late corrections of each closed key with the purges of that key. A correction beside
 * a purge may be one change in two halves, as when rows are deleted and loaded again.
 */
public record Corrections(AfterClose aside) {
  /**
   * The prefixes of the three sums that {@link #asPart} gives each measure: none for corrections,
   * {@code p} for purges, and {@code c} for whatever the caller compares them with.
   */
  private static final List<String> PARTS = List.of("", "p", "c");

  /** Whether a publish has corrected a period that has had a purge, in any version. */
  public boolean meetAPurge(PublishSql sql, long auditId) throws SQLException {
    if (!hasAny(sql, Kind.CORRECTION, auditId)) {
      return false;
    }
    FactTable all = aside.table().ofAnyVersion();
    return sql.exists(
        Fragment.of(
            "SELECT 1 AS one FROM %s f WHERE %s AND (%s OR (%s)) GROUP BY %s HAVING COUNT(%s)"
                + " BETWEEN 1 AND COUNT(*) - 1",
            all.ownRows(),
            isNear(auditId),
            aside.is(Kind.PURGE),
            isCorrectionOf(auditId),
            aside.keys().limits().stream()
                .map(limit -> all.key(limit.dimension()))
                .collect(joining(", ")),
            aside.shape().quoted(AfterClose.COLUMN)));
  }

  /**
   * Finds the keys in which a publish's corrections have exactly undone a purge, and makes those
   * corrections cancel the purge instead of being booked. Most likely the purged rows were loaded
   * again. Returns how many rows it has appended.
   */
  long cancelUndone(PublishSql sql, long auditId) throws SQLException {
    // If this publish has only moved rows among closed keys and purged some, nothing was loaded.
    if (!hasAny(sql, Kind.CORRECTION, auditId)
        || (hasAny(sql, Kind.PURGE, auditId) && !changeTheGrandTotal(sql, auditId))) {
      return 0;
    }
    String parts =
        setAside(isNear(auditId))
            + " UNION ALL "
            + asPart("c", aside.table().rows("") + " WHERE " + isCorrectionOf(auditId));
    String undone = anyOf("SUM(c%s) <> 0") + " AND NOT " + anyOf("SUM(%1$s + p%1$s) <> 0");
    return leaveOut(sql, sign -> ofKeys(sign, parts, undone), auditId);
  }

  /** Whether a publish's corrections do more than move totals among closed keys. */
  public boolean changeTheGrandTotal(PublishSql sql, long auditId) throws SQLException {
    return sql.exists(
        Fragment.of(
            "SELECT 1 AS one FROM (%s WHERE %s) r HAVING %s",
            aside.table().rows(""), isCorrectionOf(auditId), anyOf("SUM(%s) <> 0")));
  }

  /** Whether a publish's corrections differ from the given signed rows, in the closed keys. */
  public boolean differFrom(PublishSql sql, Fragment rows, long auditId) throws SQLException {
    FactTable table = aside.table();
    return sql.exists(
        table.netted(
            Fragment.of(
                "%s UNION ALL %s WHERE %s",
                table.atOwnScale(aside.closedAmong(rows)),
                table.rows("-"),
                isCorrectionOf(auditId))));
  }

  private boolean hasAny(PublishSql sql, Kind kind, long auditId) throws SQLException {
    return sql.exists(aside.table().ownWhere(isOf(kind, auditId)));
  }

  private String isCorrectionOf(long auditId) {
    return isOf(Kind.CORRECTION, auditId);
  }

  private String isOf(Kind kind, long auditId) {
    return "%s = %s AND %s".formatted(aside.table().auditId(), auditId, aside.is(kind));
  }

  /**
   * The condition that a row lies between the lowest and the highest period that a publish has
   * corrected. It keeps most rows out of the grouping.
   */
  private String isNear(long auditId) {
    FactTable table = aside.table();
    return "%s BETWEEN (SELECT MIN(%1$s) FROM %2$s f WHERE %3$s) AND (SELECT MAX(%1$s) FROM %2$s f WHERE %3$s)"
        .formatted(
            table.key(aside.keys().limits().get(0).dimension()),
            table.ownRows(),
            isCorrectionOf(auditId));
  }

  /**
   * Counts the keys with a correction that may count twice or not at all. If the fact cannot book
   * corrections, that is every corrected key. Otherwise it is a key that has also had a purge, and
   * of which the source still has some rows.
   */
  public long countUnsettled(Sql sql) throws SQLException {
    return sql.number("SELECT %s FROM (%s) t".formatted(sql.dialect().countRows(), unsettled("")));
  }

  /** Reclassifies the unsettled corrections as purges. Returns how many rows it has appended. */
  public long acceptUnsettled(PublishSql sql, long auditId) throws SQLException {
    return leaveOut(sql, this::unsettled, auditId);
  }

  private String unsettled(String sign) {
    FactTable table = aside.table();
    if (!aside.canBook()) {
      return table.netted(Fragment.of("%s WHERE %s", table.rows(sign), aside.isLate())).text();
    }
    return ofKeys(
        sign,
        String.join(
            " UNION ALL ",
            setAside("1 = 1"),
            asPart("c", aside.closedTotals(any -> "1 = 1").text()),
            asPart("c", rowsOf(Kind.BEGUN))),
        anyOf("SUM(p%s) <> 0") + " AND " + anyOf("SUM(%1$s + p%1$s + c%1$s) <> 0"));
  }

  /** Turns corrections into purges. {@code corrections} gives a query for them, with a sign. */
  private long leaveOut(PublishSql sql, UnaryOperator<String> corrections, long auditId)
      throws SQLException {
    Fragment both =
        Fragment.of(
            "SELECT c.*, %s AS Label, CAST(%s AS int) AS Kind FROM (%s) c UNION ALL SELECT c.*, %s,"
                + " %s FROM (%s) c",
            auditId,
            Kind.PURGE.stored,
            corrections.apply(""),
            auditId,
            Kind.CORRECTION.stored,
            corrections.apply("-"));
    return new FactWriter(aside.table(), sql).insert(both, List.of(AfterClose.COLUMN), Map.of());
  }

  /** The net corrections of each key that has any, and whose sums meet a condition. */
  private String ofKeys(String sign, String parts, String having) {
    return "SELECT %s, %s FROM (%s) u GROUP BY %1$s HAVING %s AND %s"
        .formatted(
            Column.names(aside.fact().keys()),
            measures()
                .map(name -> "%sSUM(%s) AS %2$s".formatted(sign, name))
                .collect(joining(", ")),
            parts,
            anyOf("SUM(%s) <> 0"),
            having);
  }

  private String setAside(String condition) {
    return Stream.of(Kind.CORRECTION, Kind.PURGE)
        .map(kind -> asPart(kind == Kind.PURGE ? "p" : "", rowsOf(kind) + " AND " + condition))
        .collect(joining(" UNION ALL "));
  }

  private String rowsOf(Kind kind) {
    return "%s WHERE %s AND %s"
        .formatted(aside.table().rows(""), aside.table().has(aside.keys()), aside.is(kind));
  }

  private String asPart(String own, String rows) {
    StringJoiner select = new StringJoiner(", ").add(Column.names(aside.fact().keys()));
    for (String part : PARTS) {
      // "m - m" is a zero of the measure's own type. SQL Server would take a plain 0 for an int.
      measures()
          .forEach(
              name ->
                  select.add(
                      (part.equals(own) ? name : name + " - " + name) + " AS " + part + name));
    }
    return "SELECT %s FROM (%s) r".formatted(select, rows);
  }

  private String anyOf(String test) {
    return measures().map(test::formatted).collect(joining(" OR ", "(", ")"));
  }

  private Stream<String> measures() {
    return aside.fact().measures().stream().map(Column::name);
  }
}
