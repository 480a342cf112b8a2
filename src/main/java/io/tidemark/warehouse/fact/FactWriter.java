package io.tidemark.warehouse.fact;

import static java.util.stream.Collectors.joining;

import io.tidemark.delta.Netted;
import io.tidemark.jdbc.Fragment;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Appends rows to one of a fact's tables, marked with their audit id, source and version. */
public record FactWriter(FactTable table, PublishSql sql) {
  /** A lock takes about 100 bytes, and a row has one for each index. */
  public static final long MOST_LOCKED_ROWS = 500_000;

  /** Appends the signed rows that a query gives, netted, and returns how many that made. */
  public long append(Fragment rows, long auditId) throws SQLException {
    return append(rows, auditId, Map.of());
  }

  /** The same, and fills further columns. {@code more} has the SQL of each one's value. */
  long append(Fragment rows, long auditId, Map<String, String> more) throws SQLException {
    return insert(Netted.select(table.keys(), table.measures(), auditId, rows), List.of(), more);
  }

  /** The same for rows that are known to be one for each key, and not all zero. */
  long appendNetted(Fragment rows, long auditId) throws SQLException {
    return insert(
        Fragment.of("SELECT s.*, %s AS Label FROM (%s) s", auditId, rows), List.of(), Map.of());
  }

  /**
   * Nets the rows that meet a condition, and appends the result under the audit id. A sum of only
   * NULLs stays NULL.
   */
  public long appendOwn(Fragment condition, long auditId) throws SQLException {
    return append(Fragment.of("%s WHERE %s", table.rowsWithNulls(), condition), auditId);
  }

  /**
   * Inserts a query's rows, after checking that they fit. Each of its columns needs a name.
   *
   * @param further the columns that the query fills after the audit id
   * @param more the SQL of a constant value for other columns
   */
  long insert(Fragment select, List<String> further, Map<String, String> more) throws SQLException {
    new ColumnLimits(table, sql).require(select);
    boundLocks(select);
    Map<String, String> constants = table.owner();
    constants.putAll(more);
    String columns =
        Stream.of(FactTable.columnsOf(table.definition(), false), further, constants.keySet())
            .flatMap(Collection::stream)
            .map(table.shape()::quoted)
            .collect(joining(", "));
    Fragment rows =
        constants.isEmpty()
            ? select
            : Fragment.of(
                "SELECT w.*, %s FROM (%s) w", String.join(", ", constants.values()), select);
    return sql.update(Fragment.of("INSERT INTO %s (%s) %s", table.shape().quoted(), columns, rows));
  }

  /**
   * Locks the whole table if the query has a great many rows. Call it before writing one for each.
   *
   * <p>A table that sources share does not escalate its locks, so that they can publish side by
   * side. Without this, the locks on all those rows could use up the server's memory.
   */
  public void boundLocks(Fragment rows) throws SQLException {
    Optional<String> lock = sql.bulk() || sql.fansOut() ? lockFor(rows) : Optional.empty();
    if (lock.isPresent()) {
      sql.sql().execute(lock.get());
    }
  }

  /** The statement that {@link #boundLocks} runs, if it needs one. */
  public Optional<String> lockFor(Fragment rows) throws SQLException {
    Optional<String> lock =
        WarehouseDialect.of(table.shape().dialect()).lockWhole(table.shape().quoted());
    if (table.source() == null || lock.isEmpty()) {
      return Optional.empty();
    }
    Fragment count =
        Fragment.of("SELECT %s FROM (%s) r", table.shape().dialect().countRows(), rows);
    return sql.number(count) > MOST_LOCKED_ROWS ? lock : Optional.empty();
  }
}
