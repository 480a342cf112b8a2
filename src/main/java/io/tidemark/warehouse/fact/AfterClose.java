package io.tidemark.warehouse.fact;

import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.LateCorrections;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Values;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.state.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * One version's rows in {@code <fact>_AfterClose}, where changes to closed keys are set aside.
 *
 * <p>A late correction is set aside under its own key, like a purge. It is then <em>booked</em>:
 * the fact gets it under the first open key, and this table gets the opposite under that key. So it
 * counts once in the fact, and both tables together still equal the source for every key.
 */
public record AfterClose(ClosedKeys keys, FactTable fact, TableShape shape) {
  /** Holds a row's {@link Kind}. */
  public static final String COLUMN = "Tidemark_Late";

  public enum Kind {
    /** A purge, or a change that cannot be told from one. */
    PURGE("NULL"),
    CORRECTION("1"),
    /** The opposite of what the fact got for corrections. */
    BOOKING("2"),
    /**
     * The source's totals of closed keys when this version began, if they stayed in an earlier one.
     */
    BEGUN("3"),
    /** The opposite of those totals, written when this version is replaced in turn. */
    ENDED("4");

    final String stored;

    Kind(String stored) {
      this.stored = stored;
    }
  }

  public FactTable table() {
    return fact.in(shape);
  }

  /** The condition on {@code f} that a row is a correction or its booking. */
  public String isLate() {
    return "COALESCE(%s, 0) IN (%s, %s)"
        .formatted(shape.quoted(COLUMN), Kind.CORRECTION.stored, Kind.BOOKING.stored);
  }

  String is(Kind kind) {
    return shape.quoted(COLUMN) + (kind == Kind.PURGE ? " IS " : " = ") + kind.stored;
  }

  /** The condition on {@code f} that a row has a closed key and is no booking. */
  public String isSetAside() {
    return "%s AND COALESCE(%s, 0) <> %s"
        .formatted(table().has(keys), shape.quoted(COLUMN), Kind.BOOKING.stored);
  }

  /** The condition on {@code f} that a row is one of Tidemark's: closed, or a late correction's. */
  public String counts() {
    return "(%s OR %s)".formatted(table().has(keys), isLate());
  }

  Fragment closedAmong(Fragment rows) {
    return Fragment.of("SELECT * FROM (%s) c WHERE %s", rows, isClosed());
  }

  Fragment openAmong(Fragment rows) {
    return Fragment.of("SELECT * FROM (%s) c WHERE NOT %s", rows, isClosed());
  }

  private String isClosed() {
    return FactTable.isBelow(shape.dialect(), index -> "k" + index, keys);
  }

  public long append(PublishSql sql, Fragment rows, Kind kind, long auditId) throws SQLException {
    return new FactWriter(table(), sql)
        .append(rows, auditId, kind == Kind.PURGE ? Map.of() : Map.of(COLUMN, kind.stored));
  }

  boolean canBook() {
    return new LateCorrections(fact.definition(), keys).canBeBooked();
  }

  FactStore.Appended bookThoseOf(PublishSql sql, long auditId) throws SQLException {
    return book(sql, Fragment.of("%s = %s", table().auditId(), auditId), auditId);
  }

  /** Books every correction that lacks a booking, which is needed after the bound has moved. */
  public FactStore.Appended bookAll(PublishSql sql, long auditId) throws SQLException {
    return book(sql, Fragment.of("1 = 1"), auditId);
  }

  private FactStore.Appended book(PublishSql sql, Fragment among, long auditId)
      throws SQLException {
    if (!canBook()) {
      return FactStore.Appended.NONE;
    }
    long booked = new FactWriter(fact, sql).append(atBound("", among), auditId);
    return new FactStore.Appended(
        booked, booked == 0 ? 0 : append(sql, atBound("-", among), Kind.BOOKING, auditId));
  }

  private Fragment atBound(String sign, Fragment among) {
    Dialect dialect = shape.dialect();
    List<String> select = new ArrayList<>(fact.keys().stream().map(Column::name).toList());
    for (ClosedKeys.Limit limit : keys.limits()) {
      ValueType type = limit.dimension().type();
      select.set(
          limit.index(),
          dialect.asKey(Values.literal(dialect, limit.value(), type), type)
              + " AS k"
              + limit.index());
    }
    fact.measures().forEach(measure -> select.add(measure.name()));
    return Fragment.of(
        "SELECT %s FROM (%s WHERE %s AND %s) l",
        String.join(", ", select), table().rows(sign), isLate(), among);
  }

  boolean hasCorrections(PublishSql sql) throws SQLException {
    return sql.exists(Fragment.of("%s", table().totals(isLate())));
  }

  /** The signed rows of the fact's closed keys that meet a condition, without the bookings. */
  Fragment closedTotals(Function<FactTable, String> only) {
    // A booking under a key that has closed since is cancelled by its opposite in this table.
    return Fragment.of(
        "%s WHERE %s AND %s UNION ALL %s WHERE %s AND %s AND NOT (%s)",
        fact.rows(""),
        fact.has(keys),
        only.apply(fact),
        table().rows(""),
        table().has(keys),
        only.apply(table()),
        isSetAside());
  }
}
