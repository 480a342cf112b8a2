package io.tidemark.warehouse.fact;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Closing;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.FactSettings;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Row;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.state.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All the tables that a fact's rows go to. A row whose key is closed goes to {@code _AfterClose} in
 * place of the fact, so the two together equal the source.
 *
 * @param closed null unless the fact has a closed period
 * @param totals null unless it has {@code current: table}
 */
public record FactStore(
    FactTable fact, FactSettings settings, @Nullable Closed closed, @Nullable TotalsTable totals) {

  private static final long KEYS_WORTH_ASKING = 100_000;

  public record Closed(ClosedKeys keys, FactTable afterClose) {}

  /** How many rows went to each table. */
  public record Appended(long toFact, long setAside) {
    public static final Appended NONE = new Appended(0, 0);

    public long all() {
      return toFact + setAside;
    }
  }

  public static FactStore of(Sql sql, StoredFact stored) throws SQLException {
    return of(sql, stored, stored.definition());
  }

  /** With a definition whose types may have widened since it was stored. */
  public static FactStore of(Sql sql, StoredFact stored, FactDefinition definition)
      throws SQLException {
    FactTable fact =
        new FactTable(definition, TableShape.of(sql, definition.table()), stored.source());
    Closing closing = stored.closing();
    return new FactStore(
        fact,
        stored.settings(),
        closing == null
            ? null
            : new Closed(
                closing.keysIn(definition),
                fact.in(TableShape.of(sql, StoredFact.afterCloseOf(stored.table())))),
        stored.settings().totalsTable()
            ? new TotalsTable(
                fact, TableShape.of(sql, StoredFact.totalsOf(stored.table())), stored.settings())
            : null);
  }

  /** Of a table that the warehouse does not know as a fact yet. */
  public static FactStore of(FactTable fact) {
    return new FactStore(fact, FactSettings.NONE, null, null);
  }

  /**
   * Appends signed rows.
   *
   * @param netted whether they are known to be one for each key, and not all zero
   */
  public Appended append(PublishSql sql, Fragment rows, boolean netted, long auditId)
      throws SQLException {
    Appended appended = route(sql, rows, netted, auditId);
    if (totals != null && appended.toFact() > 0) {
      totals.add(sql, auditId);
    }
    return appended;
  }

  private Appended route(PublishSql sql, Fragment rows, boolean netted, long auditId)
      throws SQLException {
    if (closed == null) {
      return new Appended(
          netted ? fact.appendNetted(sql, rows, auditId) : fact.append(sql, rows, auditId), 0);
    }
    return new Appended(
        fact.append(sql, where(rows, "NOT " + isClosed()), auditId),
        closed.afterClose().append(sql, where(rows, isClosed()), auditId));
  }

  /** The source's totals less the facts', taken under the lock: nothing in flight counts twice. */
  public Appended rebuild(PublishSql sql, List<Fragment> sourceTotals, long auditId)
      throws SQLException {
    Fragment rows =
        Fragment.of(
            "/* tidemark:append-corrections */ %s%s",
            sourceTotals.isEmpty()
                ? ""
                : Fragment.of(
                    "%s UNION ALL ", fact.atOwnScale(Fragment.join(" UNION ALL ", sourceTotals))),
            rows("-", table -> Condition.ALWAYS));
    Appended corrections = route(sql, rows, false, auditId);
    return new Appended(corrections.toFact() + complete(sql, auditId), corrections.setAside());
  }

  /**
   * Gives a late measure its 0 in each open key that has had no correction, and makes the table of
   * totals anew. Returns how many rows that has appended.
   */
  public long complete(PublishSql sql, long auditId) throws SQLException {
    List<Field> measures = fact.definition().measures();
    String lacking =
        IntStream.range(0, measures.size())
            .filter(i -> settings.isLate(measures.get(i).name()))
            .mapToObj(i -> "m" + i + " IS NULL")
            .collect(joining(" OR "));
    long filled = 0;
    if (!lacking.isEmpty()) {
      String zeros =
          Stream.concat(
                  fact.keys().stream().map(Column::name),
                  fact.measures().stream().map(measure -> "0 AS " + measure.name()))
              .collect(joining(", "));
      String open = closed == null ? "1 = 1" : "NOT " + fact.has(closed.keys());
      filled =
          fact.insert(
              sql,
              Fragment.of(
                  "SELECT %s, %s AS Label FROM (%s) t WHERE %s",
                  zeros, auditId, fact.totals(open, settings), lacking));
    }
    if (totals != null) {
      totals.refill(sql);
    }
    return filled;
  }

  /** The signed rows that should sum to the source's totals. */
  private Fragment rows(String sign, Function<FactTable, Condition> only) {
    Fragment own = rows(fact, sign, only.apply(fact));
    if (closed == null) {
      return own;
    }
    FactTable aside = closed.afterClose();
    return Fragment.of(
        "%s UNION ALL %s", own, rows(aside, sign, only.apply(aside).and(aside.has(closed.keys()))));
  }

  private static Fragment rows(FactTable table, String sign, Condition condition) {
    return new Fragment(table.rows(sign) + " WHERE " + condition.sql(), condition.parameters());
  }

  /** A query for what the source's totals should be. */
  public String sourceTotals() {
    return fact.netted(rows("", table -> Condition.ALWAYS)).text();
  }

  /**
   * Reads those of some rows of each table, in one statement, as rows that the receiver must net.
   *
   * @param keys about how many there are. With little more than a row for each, the server need not
   *     group them.
   */
  public void readSourceTotals(
      Sql sql, Function<FactTable, Condition> only, long keys, Consumer<Row> out)
      throws SQLException {
    String some =
        "SELECT %s FROM (SELECT 1 AS one FROM %s f ORDER BY (SELECT NULL) OFFSET 0 ROWS FETCH NEXT ? ROWS ONLY) c"
            .formatted(sql.dialect().countRows(), fact.ownRows());
    boolean few = keys > KEYS_WORTH_ASKING && sql.number(some, 2 * keys) < 2 * keys;
    fact.read(sql, few ? rows("", only) : fact.netted(rows("", only)), out);
  }

  private String isClosed() {
    ClosedKeys keys = requireNonNull(closed).keys();
    return FactTable.isBelow(fact.shape().dialect(), "k" + keys.index(), keys);
  }

  private static Fragment where(Fragment rows, String condition) {
    return Fragment.of("SELECT * FROM (%s) c WHERE %s", rows, condition);
  }
}
