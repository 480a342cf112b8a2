package io.tidemark.warehouse.history;

import static java.util.Objects.requireNonNull;

import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Mark;
import io.tidemark.protocol.Compaction;
import io.tidemark.protocol.Compaction.Entry;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.UpkeepRow;
import io.tidemark.warehouse.dialect.TableShape;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A pipeline's publishes, as compaction reads them. */
public record PublishHistory(Sql sql, AuditTable audit, @Nullable Mark mark)
    implements Compaction.History {

  @Override
  public long doneThrough() {
    return sql.unchecked(same -> new UpkeepRow(same, audit.feed()).compactedThrough());
  }

  @Override
  public Optional<Entry> firstAfter(long auditId) {
    return entries(Fragment.of("p.AuditID > %s", auditId), "p.AuditID", 1).stream().findFirst();
  }

  @Override
  public Entry lastOfRun(Entry first, OffsetDateTime end) {
    // Commit times never fall as audit ids rise.
    Entry last =
        entries(
                Fragment.of("p.CommitTime <= %s", Fragment.value(end)),
                "p.CommitTime DESC, p.AuditID DESC",
                1)
            .get(0);
    Entry ofRun =
        entries(Fragment.of("%s AND p.Kind <> 'increment'", between(first, last)), "p.AuditID", 1)
            .stream()
            .findFirst()
            .map(other -> backFrom(other, first, 2).get(1))
            .orElse(last);
    return audit.config().sourceName() == null
        ? ofRun
        : beforeOtherSources(first, ofRun, audit.config().pipeline());
  }

  /**
   * Ends a run of publishes before another source's load, resync or close, so that the totals as of
   * that audit id can still be read.
   */
  private Entry beforeOtherSources(Entry first, Entry last, String pipeline) {
    Fragment turn =
        Fragment.of(
            "SELECT MIN(o.Turn) FROM tidemark.Source s JOIN tidemark.Publish o ON o.Pipeline ="
                + " s.Feed WHERE s.Pipeline = %s AND o.Kind <> 'increment' AND o.Turn BETWEEN (%s)"
                + " AND (%s)",
            Fragment.value(pipeline), turnOf(first), turnOf(last));
    return entries(
            Fragment.of("%s AND p.Turn < (%s)", between(first, last), turn), "p.AuditID DESC", 1)
        .stream()
        .findFirst()
        .orElse(last);
  }

  private Fragment turnOf(Entry publish) {
    return Fragment.of(
        "SELECT t.Turn FROM tidemark.Publish t WHERE t.Pipeline = %s AND t.AuditID = %s",
        Fragment.value(audit.feed()), publish.auditId());
  }

  @Override
  public List<Entry> backFrom(Entry last, Entry first, int limit) {
    return entries(between(first, last), "p.AuditID DESC", limit);
  }

  /** How many publishes are not compacted yet, up to and including {@code last}. */
  public long countThrough(Entry last) throws SQLException {
    return sql.number(
        "SELECT %s FROM tidemark.Publish WHERE Pipeline = ? AND AuditID > ? AND AuditID <= ?"
            .formatted(sql.dialect().countRows()),
        audit.feed(),
        doneThrough(),
        last.auditId());
  }

  private static Fragment between(Entry first, Entry last) {
    return Fragment.of("p.AuditID BETWEEN %s AND %s", first.auditId(), last.auditId());
  }

  private List<Entry> entries(Fragment condition, String order, int limit) {
    TableShape shape = audit.shape();
    Fragment query =
        Fragment.of(
            "SELECT p.AuditID, p.Kind, p.CommitTime, p.UtcOffset, (SELECT MAX(a.%s) FROM %s a WHERE"
                + " a.%s = p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = %s AND %s ORDER BY"
                + " %s OFFSET 0 ROWS FETCH NEXT %s ROWS ONLY",
            shape.quoted("NumRecords"),
            shape.quoted(),
            shape.quoted(AuditTable.ID),
            Fragment.value(audit.feed()),
            condition,
            order,
            limit);
    return sql.unchecked(
        same -> same.list(query.text(), this::entry, query.parameters().toArray()));
  }

  private Entry entry(ResultSet row) throws SQLException {
    // Format 1 has no offset for each publish.
    Integer offset = row.getObject(4, Integer.class);
    return new Entry(
        row.getLong(1),
        row.getString(2).equals("increment"),
        row.getObject(3, OffsetDateTime.class)
            .withOffsetSameInstant(
                offset == null
                    ? requireNonNull(mark).time().getOffset()
                    : ZoneOffset.ofTotalSeconds(offset)),
        row.getLong(5));
  }
}
