package io.tidemark.source.cdc;

import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.Commit;
import io.tidemark.model.CommitTimes;
import io.tidemark.model.Lsn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The source's record of captured commits, {@code cdc.lsn_time_mapping}. */
public record CommitLog(Sql sql) {
  private static final String COMMITS =
      "SELECT start_lsn, tran_end_time, tran_id FROM cdc.lsn_time_mapping";

  /** How far capture has come, or {@link Lsn#ZERO} before its first scan. */
  public Lsn capturedMax() throws SQLException {
    return sql.first(
            "/* tidemark:read-captured-max */ SELECT sys.fn_cdc_get_max_lsn()",
            row -> Objects.requireNonNullElse(Values.lsn(row, 1), Lsn.ZERO))
        .orElseThrow();
  }

  /** A position at or after every commit that is visible now, captured or not. */
  public Lsn logEnd() throws SQLException {
    return sql.first(
            "SELECT log_end_lsn FROM sys.dm_db_log_stats(DB_ID()) WHERE log_end_lsn IS NOT NULL",
            row -> Lsn.parse(row.getString(1)))
        .orElseThrow(
            () ->
                new SQLException(
                    "A secondary replica does not say where its log ends. Point source.url at the"
                        + " primary."));
  }

  public Optional<Commit> atOrBefore(Lsn lsn) throws SQLException {
    return latest(lsn, 1).stream().findFirst();
  }

  /** The last commit up to {@code max} that was made by a local time. */
  public Optional<Commit> lastBy(LocalDateTime time, Lsn max) throws SQLException {
    return byTime("start_lsn <= ? AND tran_end_time <= %s ORDER BY start_lsn DESC", max, time);
  }

  /** The first commit from {@code min} on that was made at or after a local time. */
  public Optional<Commit> firstSince(LocalDateTime time, Lsn min) throws SQLException {
    return byTime("start_lsn >= ? AND tran_end_time >= %s ORDER BY start_lsn", min, time);
  }

  private Optional<Commit> byTime(String search, Lsn bound, LocalDateTime time)
      throws SQLException {
    String parameter = SourceDialect.of(sql.dialect()).commitTimeParameter();
    return sql.first(
        COMMITS + " WHERE " + search.formatted(parameter) + " OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY",
        CommitLog::read,
        bound,
        Values.text(time));
  }

  /** The commit that lies {@code count} commits after {@code from}, if one does by {@code max}. */
  public Optional<Commit> after(Lsn from, int count, Lsn max) throws SQLException {
    return sql.first(
        COMMITS
            + " WHERE start_lsn > ? AND start_lsn <= ?"
            + " ORDER BY start_lsn OFFSET ? ROWS FETCH NEXT 1 ROWS ONLY",
        CommitLog::read,
        from,
        max,
        count - 1);
  }

  /**
   * Finds the first commit in {@code (from, to]} whose local time is not between {@code earliest}
   * and {@code latest}, and returns the commit before it.
   */
  Optional<Commit> beforeLeaving(Lsn from, Lsn to, LocalDateTime earliest, LocalDateTime latest)
      throws SQLException {
    String query =
        """
        %1$s WHERE start_lsn >= ? AND start_lsn < (
          SELECT o.start_lsn FROM cdc.lsn_time_mapping o
          WHERE o.start_lsn > ? AND o.start_lsn <= ? AND o.tran_end_time NOT BETWEEN %2$s AND %2$s
          ORDER BY o.start_lsn OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY)
        ORDER BY start_lsn DESC OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY\
        """
            .formatted(COMMITS, SourceDialect.of(sql.dialect()).commitTimeParameter());
    return sql.first(
        query, CommitLog::read, from, from, to, Values.text(earliest), Values.text(latest));
  }

  /** How many commits lie in {@code (from, max]}, counted no further than {@code limit}. */
  public int count(Lsn from, Lsn max, int limit) throws SQLException {
    return (int)
        sql.number(
            "SELECT COUNT(*) FROM (SELECT start_lsn FROM cdc.lsn_time_mapping WHERE start_lsn > ?"
                + " AND start_lsn <= ? ORDER BY start_lsn OFFSET 0 ROWS FETCH NEXT ? ROWS ONLY) c",
            from,
            max,
            limit);
  }

  /** The last {@code count} entries up to {@code max}, newest first. */
  List<Commit> latest(Lsn max, int count) throws SQLException {
    return sql.list(
        "%s WHERE start_lsn <= ? ORDER BY start_lsn DESC OFFSET 0 ROWS FETCH NEXT %s ROWS ONLY"
            .formatted(COMMITS, count),
        CommitLog::read,
        max);
  }

  /** The server's clock, at the offset of its local time. */
  public OffsetDateTime now() throws SQLException {
    return sql.first(
            "SELECT GETDATE(), GETUTCDATE()",
            row ->
                CommitTimes.now(
                    row.getObject(1, LocalDateTime.class), row.getObject(2, LocalDateTime.class)))
        .orElseThrow();
  }

  private static Commit read(ResultSet row) throws SQLException {
    byte[] id = row.getBytes(3);
    return new Commit(
        Lsn.of(row.getBytes(1)),
        row.getObject(2, LocalDateTime.class),
        id == null ? "" : HexFormat.of().formatHex(id));
  }
}
