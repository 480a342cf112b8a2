package io.tidemark.warehouse.fact;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Closing;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.FactSettings;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Version;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Row;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.state.Column;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All the tables that the rows of one version of a fact go to. A row whose key is closed goes to
 * {@code _AfterClose} in place of the fact, so the two together equal the source.
 *
 * @param closed null unless the fact has a closed period
 * @param totals null unless it has {@code current: table}
 * @param history null unless it has a key
 */
public record FactStore(
    FactTable fact,
    FactSettings settings,
    @Nullable AfterClose closed,
    @Nullable TotalsTable totals,
    @Nullable HistoryTable history) {
  private static final long KEYS_WORTH_ASKING = 100_000;

  /** How many rows went to each table. */
  public record Appended(long toFact, long setAside) {
    public static final Appended NONE = new Appended(0, 0);

    public long all() {
      return toFact + setAside;
    }

    public Appended plus(Appended other) {
      return new Appended(toFact + other.toFact, setAside + other.setAside);
    }
  }

  /** The tables of the fact's newest version. */
  public static FactStore of(Sql sql, StoredFact stored) throws SQLException {
    return of(sql, stored, stored.definition());
  }

  /** With a definition whose types may have widened since it was stored. */
  public static FactStore of(Sql sql, StoredFact stored, FactDefinition definition)
      throws SQLException {
    Closing closing = stored.closing();
    return of(sql, stored, definition, closing == null ? null : closing.keysIn(definition));
  }

  /** With a bound that is not stored yet. */
  public static FactStore closedAt(Sql sql, StoredFact stored, ClosedKeys keys)
      throws SQLException {
    return of(sql, stored, stored.definition(), keys);
  }

  private static FactStore of(
      Sql sql, StoredFact stored, FactDefinition definition, @Nullable ClosedKeys keys)
      throws SQLException {
    FactTable fact = FactTable.of(sql, stored).with(definition);
    return new FactStore(
        fact,
        stored.settings(),
        keys == null
            ? null
            : new AfterClose(
                keys, fact, TableShape.of(sql, StoredFact.afterCloseOf(stored.table()))),
        stored.settings().totalsTable()
            ? new TotalsTable(
                fact, TableShape.of(sql, StoredFact.totalsOf(stored.table())), stored.settings())
            : null,
        definition.plan().hasKey()
            ? new HistoryTable(
                fact, TableShape.of(sql, StoredFact.historyOf(stored.table())), stored.id())
            : null);
  }

  /** For a table that the warehouse does not know as a fact yet, such as one being adopted. */
  public static FactStore of(FactTable fact) {
    return new FactStore(fact, FactSettings.NONE, null, null, null);
  }

  /** The same tables, for an earlier version's rows. */
  public FactStore of(Version version) {
    FactTable own = fact.of(version);
    FactSettings late = settings.of(version);
    return new FactStore(
        own,
        late,
        closed == null
            ? null
            : new AfterClose(closed.keys().in(own.definition()), own, closed.shape()),
        totals == null ? null : new TotalsTable(own, totals.shape(), late),
        null);
  }

  /** The tables of each earlier version that may still have totals, followed by this one. */
  public List<FactStore> withHeld(StoredFact stored) {
    return Stream.concat(stored.held().stream().map(each -> of(each.version())), Stream.of(this))
        .toList();
  }

  /** The same tables with another bound, or none. Only a closed fact can be given another. */
  public FactStore closedAt(@Nullable ClosedKeys keys) {
    return new FactStore(
        fact,
        settings,
        keys == null
            ? null
            : new AfterClose(keys.in(fact.definition()), fact, requireNonNull(closed).shape()),
        totals,
        history);
  }

  /**
   * Appends signed rows. A publish calls {@link #endChanges} after the last.
   *
   * @param netted whether they are known to be one for each key, and not all zero
   * @param kind what to record for those of closed keys
   */
  public Appended append(
      PublishSql sql, Fragment rows, boolean netted, AfterClose.Kind kind, long auditId)
      throws SQLException {
    FactWriter writer = new FactWriter(fact, sql);
    if (closed == null) {
      return new Appended(
          netted ? writer.appendNetted(rows, auditId) : writer.append(rows, auditId), 0);
    }
    return new Appended(
        writer.append(closed.openAmong(rows), auditId),
        closed.append(sql, closed.closedAmong(rows), kind, auditId));
  }

  /** Books late corrections, and updates the table of totals. Returns all that was appended. */
  public Appended endChanges(PublishSql sql, Appended appended, long auditId) throws SQLException {
    Appended all =
        closed != null && appended.setAside() > 0
            ? appended
                .plus(new Appended(0, new Corrections(closed).cancelUndone(sql, auditId)))
                .plus(closed.bookThoseOf(sql, auditId))
            : appended;
    if (totals != null && history == null && all.toFact() > 0) {
      totals.add(sql, auditId, closed == null);
    }
    return all;
  }

  /**
   * For a fact with a key, brings {@code _History} and the totals in line with a publish's rows.
   */
  public void followByKey(PublishSql sql, long auditId, OffsetDateTime time) throws SQLException {
    if (history == null) {
      return;
    }
    Fragment changes = Fragment.of("%s WHERE %s = %s", fact.rows(""), fact.auditId(), auditId);
    new FactWriter(history.asFact(), sql).boundLocks(changes);
    sql.warehouse().preferIndexes(sql.sql(), !sql.bulk());
    new KeyCheck(fact, sql).requireSound(changes);
    // The history comes before the totals, so that a repeated key is reported here. The error of
    // their unique index would quote the key's value.
    history.follow(sql, changes, time);
    if (totals != null) {
      new FactWriter(totals.asFact(), sql).boundLocks(changes);
      totals.replace(sql, changes);
    }
    sql.warehouse().preferIndexes(sql.sql(), false);
  }

  /**
   * Queries whose signed rows sum to the source's totals.
   *
   * @param netted whether they are known to be one for each key, and not all zero
   */
  public record SourceRows(List<Fragment> queries, boolean netted) {
    public static final SourceRows NONE = new SourceRows(List.of(), false);
  }

  /**
   * Appends the source's totals minus the fact's. The caller holds the pipeline's lock, so no other
   * publish can change the fact's totals meanwhile.
   */
  public Appended rebuild(PublishSql sql, SourceRows source, AfterClose.Kind kind, long auditId)
      throws SQLException {
    boolean copies =
        source.netted()
            && source.queries().size() == 1
            && closed == null
            && !sql.exists(fact.ownWhere("1 = 1"));
    Fragment rows = copies ? tagged(source.queries().get(0)) : corrections(source.queries());
    Appended corrections = append(sql, rows, copies, kind, auditId);
    return corrections.plus(new Appended(complete(sql, auditId), 0));
  }

  private Fragment corrections(List<Fragment> sourceTotals) {
    Fragment own = rows("-", table -> Condition.ALWAYS);
    return tagged(
        sourceTotals.isEmpty()
            ? own
            : Fragment.of(
                "%s UNION ALL %s",
                fact.atOwnScale(Fragment.join(" UNION ALL ", sourceTotals)), own));
  }

  private static Fragment tagged(Fragment rows) {
    return Fragment.of("/* tidemark:append-corrections */ %s", rows);
  }

  /**
   * Finishes a rebuild. A measure that was added later is NULL in older rows, so each open key that
   * has no value for it gets a row of zeros. Then the keys are checked, and the table of totals is
   * refilled. Returns how many rows it has appended.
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
          new FactWriter(fact, sql)
              .insert(
                  Fragment.of(
                      "SELECT %s, %s AS Label FROM (%s) t WHERE %s",
                      zeros, auditId, fact.totals(open, settings), lacking),
                  List.of(),
                  Map.of());
    }
    if (history != null) {
      new KeyCheck(fact, sql).requireAllSound();
    }
    if (totals != null) {
      totals.refill(sql);
    }
    return filled;
  }

  /** The signed rows that should sum to the source's totals. */
  Fragment rows(String sign, Function<FactTable, Condition> only) {
    Fragment own = rows(fact, sign, only.apply(fact));
    if (closed == null) {
      return own;
    }
    FactTable aside = closed.table();
    return Fragment.of(
        "%s UNION ALL %s", own, rows(aside, sign, only.apply(aside).and(closed.counts())));
  }

  private static Fragment rows(FactTable table, String sign, Condition condition) {
    return new Fragment(table.rows(sign) + " WHERE " + condition.sql(), condition.parameters());
  }

  /** A query for what the source's totals should be. */
  public String sourceTotals() {
    return fact.netted(rows("", table -> Condition.ALWAYS)).text();
  }

  /**
   * Reads what the source's totals should be, in one statement. The receiver must net the rows.
   *
   * @param only picks the rows of each table
   * @param keys about how many keys there are. If the fact has fewer than two rows for each, the
   *     server is spared the grouping.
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

  /** Whether the version has no totals, and nothing set aside that a reopening could bring back. */
  public boolean isEmpty(PublishSql sql) throws SQLException {
    return !sql.exists(Fragment.of("%s", fact.totals("1 = 1")))
        && (closed == null
            || (!sql.exists(Fragment.of("%s", closed.table().totals(closed.counts())))
                && !closed.hasCorrections(sql)));
  }

  /** Whether the totals of closed keys have changed since an audit id, other than by a booking. */
  public boolean closedKeysChangedAfter(PublishSql sql, long auditId) throws SQLException {
    AfterClose aside = requireNonNull(closed);
    return sql.exists(
        fact.netted(aside.closedTotals(table -> "%s > %s".formatted(table.auditId(), auditId))));
  }

  /**
   * Whether the source still has rows of a key for which this audit id has set something aside.
   * After a true purge it would have none.
   */
  public boolean hasRemainsOfSetAside(PublishSql sql, long auditId) throws SQLException {
    FactTable aside = requireNonNull(closed).table();
    String keys = Column.names(fact.keys());
    Fragment touched = Fragment.of("%s WHERE %s = %s", aside.rows(""), aside.auditId(), auditId);
    return sql.exists(
        Fragment.of(
            "SELECT 1 AS one FROM (SELECT %s, 0 AS side FROM (%s) a UNION ALL SELECT %s, 1 FROM"
                + " (%s) b) u GROUP BY %s HAVING MIN(side) < MAX(side)",
            keys,
            touched,
            keys,
            fact.netted(rows("", table -> Condition.ALWAYS.and(table.has(closed.keys())))),
            keys));
  }
}
