package io.tidemark.cdc;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Faults;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.InputDefinition;
import io.tidemark.model.InputDefinition.Field;
import io.tidemark.model.Lsn;
import io.tidemark.model.Printable;
import io.tidemark.model.TidemarkException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which expression the source could not evaluate, and for which row. A server's error
 * names neither, so each expression is tried alone, and then on ever fewer rows.
 */
public final class FailingExpression {
  /** Each try reads all the rows again. */
  private static final long MOST_ROWS_TO_SEARCH = 1_000_000;

  private final Sql sql;
  private final InputQuery query;
  private final CaptureInstance instance;
  private final List<SourceColumn> key;

  private record Suspect(String label, String sql) {}

  /** A query for rows, each numbered in {@code __$nth}. */
  private record Numbered(String query, boolean changes, List<Lsn> parameters) {}

  /** Rolls back any transaction that is open on {@code sql}. */
  public FailingExpression(Sql sql, InputQuery query, CaptureInstance instance)
      throws SQLException {
    this.sql = sql;
    this.query = query;
    this.instance = instance;
    this.key =
        RowKey.of(sql.dialect(), query.table(), instance).map(RowKey::columns).orElse(List.of());
    if (!sql.connection().getAutoCommit()) {
      sql.connection().rollback();
      sql.connection().setAutoCommit(true);
    }
  }

  /** The error for the first of the changes in {@code (from, to]} that fails, if any does. */
  public Optional<TidemarkException> inChanges(Lsn from, Lsn to, ErrorCode code)
      throws SQLException {
    String changes = ChangeTable.rows(sql.dialect(), instance, columns());
    return find(
        new Numbered(
            "SELECT c.*, ROW_NUMBER() OVER (ORDER BY %s) AS __$nth FROM (%s) c"
                .formatted(ChangeTable.ORDER, changes),
            true,
            List.of(from, to)),
        code,
        "The change stays in the change table, so starting again meets it again. Correct the row if"
            + " it is still wrong, then run `tidemark resync` and start the job.");
  }

  /** The same for the table's present rows. */
  public Optional<TidemarkException> inTable(ErrorCode code) throws SQLException {
    return find(
        new Numbered(
            "SELECT %s, ROW_NUMBER() OVER (ORDER BY %s) AS __$nth FROM %s"
                .formatted(
                    SourceColumn.quoted(sql.dialect(), columns()),
                    key.isEmpty() ? "(SELECT 1)" : SourceColumn.quoted(sql.dialect(), key),
                    sql.dialect().quote(query.table().name())),
            false,
            List.of()),
        code,
        "Correct the row, and try again.");
  }

  private Optional<TidemarkException> find(Numbered rows, ErrorCode code, String cure)
      throws SQLException {
    if (query.used().isEmpty()) {
      return Optional.empty();
    }
    for (Suspect suspect : suspects()) {
      SQLException fault = faultOf(suspect, rows, Long.MAX_VALUE);
      if (fault != null) {
        return Optional.of(
            new TidemarkException(
                code,
                ("%s: the source cannot evaluate %s for %s: %s\n"
                        + "Nothing was written. %s If such values are to be expected, guard the"
                        + " expression with NULLIF, CASE or a wider cast in the %s, and"
                        + " repeat init and resync.")
                    .formatted(
                        query.fact(),
                        suspect.label(),
                        firstFailing(suspect, rows),
                        Faults.said(fault),
                        cure,
                        query.ofQuery() ? "query" : "pipeline file"),
                fault));
      }
    }
    return Optional.empty();
  }

  /** The condition comes first, since the others are evaluated only where it holds. */
  private List<Suspect> suspects() {
    InputDefinition definition = query.definition();
    String where = query.where().isEmpty() ? "1 = 1" : query.where();
    List<Suspect> suspects = new ArrayList<>();
    suspects.add(
        new Suspect(
            (query.ofQuery() ? "the condition `" : "`where: ") + definition.where() + "`",
            "CASE WHEN " + where + " THEN 1 END"));
    List<Field> fields =
        Stream.concat(definition.keys().stream(), definition.measures().stream()).toList();
    List<String> texts = Stream.concat(query.keys().stream(), query.measures().stream()).toList();
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      suspects.add(
          new Suspect(
              "`" + field.name() + (query.ofQuery() ? "" : ": " + field.expression()) + "`",
              "CASE WHEN %s THEN %s END".formatted(where, texts.get(i))));
    }
    return suspects;
  }

  private @Nullable SQLException faultOf(Suspect suspect, Numbered rows, long upToRow)
      throws SQLException {
    try {
      // No optimizer can count distinct values without working them out.
      sql.number(
          "SELECT COUNT(DISTINCT CASE WHEN __$nth <= %s THEN %s END) FROM (%s) n"
              .formatted(upToRow, suspect.sql(), rows.query()),
          rows.parameters().toArray());
      return null;
    } catch (SQLException e) {
      if (!Faults.isValueError(e)) {
        throw e;
      }
      return e;
    }
  }

  private String firstFailing(Suspect suspect, Numbered rows) throws SQLException {
    String unknown =
        rows.changes()
            ? "a change to %s after %s and up to %s"
                .formatted(query.table().name(), rows.parameters().get(0), rows.parameters().get(1))
            : "a row of " + query.table().name();
    long failing =
        sql.number("SELECT MAX(__$nth) FROM (" + rows.query() + ") n", rows.parameters().toArray());
    if (failing > MOST_ROWS_TO_SEARCH || (!rows.changes() && key.isEmpty())) {
      return unknown;
    }
    for (long sound = 0; failing - sound > 1; ) {
      long middle = (sound + failing) / 2;
      if (faultOf(suspect, rows, middle) == null) {
        sound = middle;
      } else {
        failing = middle;
      }
    }
    String select =
        Stream.concat(
                key.stream().map(column -> sql.dialect().quote(column.name())),
                Stream.of(rows.changes() ? "__$start_lsn" : "1"))
            .collect(joining(", "));
    return sql.first(
            "SELECT %s FROM (%s) n WHERE __$nth = %s".formatted(select, rows.query(), failing),
            row -> describe(row, rows.changes()),
            rows.parameters().toArray())
        .orElse(unknown);
  }

  private String describe(ResultSet row, boolean change) throws SQLException {
    StringJoiner name = new StringJoiner(", ", "the row ", "").setEmptyValue("a row");
    for (int i = 1; i <= key.size(); i++) {
      name.add(key.get(i - 1).name() + "=" + JsonValues.reader(row.getMetaData(), i).read(row));
    }
    return Printable.of(name + " of " + query.table().name())
        + (change ? ", as changed at " + Lsn.of(row.getBytes(key.size() + 1)) : "");
  }

  private List<SourceColumn> columns() {
    return Stream.concat(key.stream(), query.used().stream()).distinct().toList();
  }
}
