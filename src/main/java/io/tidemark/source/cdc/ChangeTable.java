package io.tidemark.source.cdc;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Lsn;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/**
 * SQL over one change table. The table is read directly, because CDC's query functions use NOLOCK
 * and so can miss or repeat rows.
 */
public final class ChangeTable {
  /** The order in which changes were made. {@code __$seqval} alone does not give it. */
  public static final String ORDER = "__$start_lsn, __$command_id, __$seqval, __$operation";

  /** A delete, or the image of a row before an update. */
  public static final String IS_BEFORE_IMAGE = "__$operation IN (1, 3)";

  private static final int READ_WITHOUT_ASKING = 2;
  private static final int TABLES_PER_PROBE = 200;

  private ChangeTable() {}

  /**
   * A query for the changes in {@code (?, ?]}: the columns of {@link #ORDER}, the update mask, and
   * the given columns with their before-images whole.
   */
  public static String rows(
      Dialect dialect, CaptureInstance instance, Collection<SourceColumn> columns) {
    StringJoiner select = new StringJoiner(", ").add(ORDER).add("__$update_mask");
    for (SourceColumn column : columns) {
      String name = dialect.quote(column.name());
      select.add(
          column.isMax() ? restored(name, instance.find(column).orElseThrow().ordinal()) : name);
    }
    return "SELECT %s FROM %s WHERE __$start_lsn > ? AND __$start_lsn <= ?"
        .formatted(select, dialect.quote(instance.changeTable()));
  }

  /**
   * A query for the deletes in {@code (?, ?]} that count as a purge: their transaction inserted
   * nothing into this table or the {@code others}.
   */
  static String purged(
      Dialect dialect,
      CaptureInstance instance,
      List<CaptureInstance> others,
      Collection<SourceColumn> columns) {
    String nowhereElse =
        " AND NOT EXISTS (SELECT 1 FROM %s o WHERE o.__$start_lsn = w.__$start_lsn AND"
            + " o.__$operation = 2)";
    // With a window, since a subquery would go through a large transaction once for each row.
    return """
    SELECT * FROM (
      SELECT a.*, MAX(CASE WHEN __$operation = 2 THEN 1 ELSE 0 END) OVER (PARTITION BY __$start_lsn) AS __$inserts
      FROM (%s) a WHERE __$operation IN (1, 2)) w
    WHERE __$inserts = 0%s\
    """
        .formatted(
            rows(dialect, instance, columns),
            others.stream()
                .map(other -> nowhereElse.formatted(dialect.quote(other.changeTable())))
                .collect(joining()));
  }

  /** The first commit in {@code (from, to]} that changed the table. */
  public static Optional<Lsn> firstChange(Sql sql, CaptureInstance instance, Lsn from, Lsn to)
      throws SQLException {
    return sql.first(
        rows(sql.dialect(), instance, List.of())
            + " ORDER BY __$start_lsn OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY",
        row -> Lsn.of(row.getBytes(1)),
        from,
        to);
  }

  /**
   * Those of some change tables that may have rows in {@code (from, to]}. It asks once for many, so
   * that quiet tables cost no statement each.
   */
  public static Set<TableName> changed(
      Sql sql, Collection<TableName> changeTables, Lsn from, Lsn to) throws SQLException {
    List<TableName> tables = changeTables.stream().distinct().toList();
    if (tables.size() <= READ_WITHOUT_ASKING) {
      return Set.copyOf(tables);
    }
    // In the index's order, or the server might scan a table in the hope of an early match.
    String probe =
        "SELECT %s WHERE (SELECT __$start_lsn FROM %s WHERE __$start_lsn > ? AND __$start_lsn <= ?"
            + " ORDER BY __$start_lsn OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) IS NOT NULL";
    Set<TableName> changed = new HashSet<>();
    for (int first = 0; first < tables.size(); first += TABLES_PER_PROBE) {
      StringJoiner query = new StringJoiner(" UNION ALL ");
      List<Lsn> parameters = new ArrayList<>();
      for (int i = first; i < Math.min(tables.size(), first + TABLES_PER_PROBE); i++) {
        query.add(probe.formatted(i, sql.dialect().quote(tables.get(i))));
        Collections.addAll(parameters, from, to);
      }
      changed.addAll(
          sql.list(query.toString(), row -> tables.get(row.getInt(1)), parameters.toArray()));
    }
    return changed;
  }

  /**
   * SQL that fills in a (max) column's before-image. If an update leaves the value unchanged, CDC
   * records NULL there, so it is taken from the after-image in the next row.
   */
  private static String restored(String name, int ordinal) {
    return ("CASE WHEN __$operation = 3 AND CAST(sys.fn_cdc_is_bit_set(%s, __$update_mask) AS int)"
            + " = 0 THEN LEAD(%s) OVER (ORDER BY %s) ELSE %s END AS %s")
        .formatted(Integer.toString(ordinal), name, ORDER, name, name);
  }
}
