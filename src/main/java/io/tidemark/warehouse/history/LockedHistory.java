package io.tidemark.warehouse.history;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;
import io.tidemark.protocol.Compaction;
import io.tidemark.protocol.Compaction.Entry;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.UpkeepRow;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.FactWriter;
import io.tidemark.warehouse.fact.PublishSql;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compacts a pipeline's publishes, in a transaction that holds its lock.
 *
 * @param tables one for each version in each table that may have rows of those publishes
 */
public record LockedHistory(PublishHistory history, List<FactTable> tables)
    implements Compaction.Locked {

  /**
   * The {@link #tables} for these facts. Pass all of them, also those that the file has left out.
   */
  public static List<FactTable> tablesOf(Sql sql, List<StoredFact> facts) throws SQLException {
    List<FactTable> tables = new ArrayList<>();
    for (StoredFact fact : facts) {
      List<TableName> names = new ArrayList<>(List.of(fact.table()));
      if (fact.hasAfterClose()) {
        names.add(StoredFact.afterCloseOf(fact.table()));
      }
      for (TableName name : names) {
        Optional<TableShape> shape = TableShape.find(sql, name);
        if (shape.isPresent()) {
          FactTable newest = FactTable.of(fact, shape.get());
          fact.past().forEach(each -> tables.add(newest.of(each.version())));
          tables.add(newest);
        }
      }
    }
    return tables;
  }

  @Override
  public void merge(Entry first, Entry kept, boolean withOwn) {
    run(
        sql -> {
          long records = withOwn ? 0 : kept.rows();
          for (FactTable table : tables) {
            records +=
                net(new PublishSql(sql, false), table, first.auditId(), kept.auditId(), withOwn);
          }
          audit().setRecords(sql, kept.auditId(), records);
          TableShape shape = audit().shape();
          // Other pipelines may have ids in between.
          sql.update(
              "DELETE FROM %1$s WHERE %2$s BETWEEN ? AND ? AND %2$s IN (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = ? AND p.AuditID >= ? AND p.AuditID < ?)"
                  .formatted(shape.quoted(), shape.quoted(AuditTable.ID)),
              first.auditId(),
              kept.auditId(),
              audit().feed(),
              first.auditId(),
              kept.auditId());
          removePublishes(sql, first, kept);
        });
  }

  private static long net(PublishSql sql, FactTable table, long first, long kept, boolean withOwn)
      throws SQLException {
    String name = table.shape().quoted();
    String id = table.auditId();
    if (withOwn) {
      sql.update(
          Fragment.of(
              "UPDATE %s SET %s = %s WHERE %s = %s AND %s",
              name, id, first, id, kept, table.own("1 = 1")));
    }
    Fragment removed = Fragment.of("%s >= %s AND %s < %s", id, first, id, kept);
    // Other sources have ids in between.
    Fragment own = Fragment.of("%s AND %s", removed, table.own("1 = 1"));
    // A fact with a key keeps every row, since each has begun or ended a version.
    if (!table.isReadable() || table.definition().plan().hasKey()) {
      return sql.update(Fragment.of("UPDATE %s SET %s = %s WHERE %s", name, id, kept, own));
    }
    // Netting would lose a value in a column outside the definition, such as the mark of a
    // correction or a column of the user's own. So rows that have one only get the new audit id.
    List<String> written = table.written();
    String hasMore =
        table.shape().columns().stream()
            .map(TableShape.Column::name)
            .filter(column -> written.stream().noneMatch(column::equalsIgnoreCase))
            .map(column -> table.shape().quoted(column) + " IS NOT NULL")
            .collect(joining(" OR "));
    long records =
        hasMore.isEmpty()
            ? 0
            : sql.update(
                Fragment.of(
                    "UPDATE %s SET %s = %s WHERE %s AND (%s)", name, id, kept, own, hasMore));
    records += new FactWriter(table, sql).appendOwn(removed, kept);
    sql.update(Fragment.of("DELETE FROM %s WHERE %s", name, own));
    return records;
  }

  @Override
  public void retire(Entry large, Entry kept) {
    run(
        sql -> {
          audit().setRecords(sql, kept.auditId(), kept.rows() + large.rows());
          removePublishes(sql, large, kept);
          upkeep(sql).setMoving(large.auditId());
        });
  }

  /**
   * Deletes the merged publishes, and lets the kept one start where the first did. The views then
   * refuse the audit ids and the times in between.
   */
  private void removePublishes(Sql sql, Entry first, Entry kept) throws SQLException {
    String ofFirst = "(SELECT %s FROM tidemark.Publish o WHERE o.Pipeline = ? AND o.AuditID = ?)";
    String feed = audit().feed();
    sql.update(
        "UPDATE tidemark.Publish SET CompactedFrom = %s, CompactedFromTurn = %s, FromLSN = %s, FromTime = %s, UnknownFrom = %s WHERE Pipeline = ? AND AuditID = ?"
            .formatted(
                ofFirst.formatted("COALESCE(o.CompactedFrom, o.AuditID)"),
                ofFirst.formatted("COALESCE(o.CompactedFromTurn, o.Turn)"),
                ofFirst.formatted("o.FromLSN"),
                ofFirst.formatted("o.FromTime"),
                ofFirst.formatted("COALESCE(o.UnknownFrom, o.CommitTime)")),
        feed,
        first.auditId(),
        feed,
        first.auditId(),
        feed,
        first.auditId(),
        feed,
        first.auditId(),
        feed,
        first.auditId(),
        feed,
        kept.auditId());
    sql.update(
        "DELETE FROM tidemark.Publish WHERE Pipeline = ? AND" + " AuditID >= ? AND AuditID < ?",
        feed,
        first.auditId(),
        kept.auditId());
  }

  @Override
  public boolean moveSome(long rows) {
    return history.sql().unchecked(sql -> moveSome(sql, rows));
  }

  private boolean moveSome(Sql sql, long rows) throws SQLException {
    long retired = upkeep(sql).moving();
    if (retired == 0) {
      return false;
    }
    long kept = firstAfter(retired).orElseThrow().auditId();
    PublishSql publish = new PublishSql(sql, false);
    for (FactTable table : tables) {
      String id = table.auditId();
      Fragment move =
          publish
              .warehouse()
              .updateSome(
                  table.shape().quoted(),
                  Fragment.of("%s = %s", id, kept),
                  Fragment.of("%s = %s", id, retired),
                  rows);
      if (publish.update(move) > 0) {
        return true;
      }
    }
    audit().discard(sql, retired);
    upkeep(sql).setMoving(0);
    return true;
  }

  @Override
  public void finish(Entry kept) {
    run(sql -> upkeep(sql).setCompactedThrough(kept.auditId()));
  }

  @Override
  public @Nullable Mark mark() {
    return history.mark();
  }

  @Override
  public long doneThrough() {
    return history.doneThrough();
  }

  @Override
  public Optional<Entry> firstAfter(long auditId) {
    return history.firstAfter(auditId);
  }

  @Override
  public Entry lastOfRun(Entry first, OffsetDateTime end) {
    return history.lastOfRun(first, end);
  }

  @Override
  public List<Entry> backFrom(Entry last, Entry first, int limit) {
    return history.backFrom(last, first, limit);
  }

  private AuditTable audit() {
    return history.audit();
  }

  private UpkeepRow upkeep(Sql sql) {
    return new UpkeepRow(sql, audit().feed());
  }

  private void run(Database.Action action) {
    history
        .sql()
        .unchecked(
            sql -> {
              action.on(sql);
              return true;
            });
  }
}
