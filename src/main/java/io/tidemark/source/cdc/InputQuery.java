package io.tidemark.source.cdc;

import static java.util.stream.Collectors.joining;

import io.tidemark.compile.TableTotals;
import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.InputDefinition.UsedColumn;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Faults;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.Row;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.ValueType;
import io.tidemark.protocol.Counts;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates one input's expressions in the source, over its table or its changes.
 *
 * @param keys the SQL of each key
 * @param measures the SQL of each measure
 * @param where the SQL of the condition
 * @param used the columns in that SQL, in the order of the definition's columns
 * @param trees the expressions before they were written as SQL
 * @param computedFrom for each column, the T-SQL of the expressions that do more than pass it on
 */
public record InputQuery(
    TableName fact,
    SourceTable table,
    InputDefinition definition,
    List<String> keys,
    List<String> measures,
    String where,
    List<SourceColumn> used,
    TableTotals trees,
    Map<SourceColumn, List<String>> computedFrom) {

  /** Rows that the input is evaluated over, and the sign that each one's measures get. */
  public record Rows(String from, String negatedWhen, List<? extends @Nullable Object> parameters) {
    public static final String NEVER = "1 = 0";
    public static final String ALWAYS = "1 = 1";

    public static Rows of(Dialect dialect, TableName table) {
      return new Rows(dialect.quote(table), NEVER, List.of());
    }
  }

  /**
   * Expects NULL in any column that allowed it when the fact was defined, since changes recorded
   * before a column became NOT NULL rightly hold it.
   */
  public InputQuery allowingNullsOf(InputDefinition stored) {
    List<UsedColumn> columns =
        definition.columns().stream()
            .map(
                now ->
                    stored.columns().stream()
                            .anyMatch(then -> then.nullable() && then.name().equals(now.name()))
                        ? new UsedColumn(now.name(), now.type(), true, now.unicode())
                        : now)
            .toList();
    InputDefinition tolerant =
        new InputDefinition(
            definition.source(),
            definition.where(),
            definition.keys(),
            definition.measures(),
            columns);
    return definedAs(tolerant);
  }

  public InputQuery definedAs(InputDefinition other) {
    return new InputQuery(fact, table, other, keys, measures, where, used, trees, computedFrom);
  }

  public List<String> expressionsOver(SourceColumn column) {
    return computedFrom.getOrDefault(column, List.of());
  }

  /** A select list with the used columns. A star would leave out hidden ones. */
  public String selectList(Dialect dialect) {
    return used.isEmpty() ? "1 AS one" : SourceColumn.quoted(dialect, used);
  }

  /** As {@link #read}, for the changes in {@code (from, to]}. */
  public Counts readChanges(
      Sql sql, CaptureInstance instance, Lsn from, Lsn to, boolean summed, Consumer<Row> out)
      throws SQLException {
    try {
      return read(
          sql,
          "/* tidemark:read-changes */",
          changes(sql.dialect(), instance, from, to),
          summed,
          out,
          rows -> {});
    } catch (TidemarkException e) {
      throw FailingExpression.mayExplain(e)
          ? FailingExpression.explainChanges(sql, this, instance, from, to).orElse(e)
          : e;
    }
  }

  /** The same, summed, for {@link ChangeTable#purged}. */
  public void readPurges(
      Sql sql,
      CaptureInstance instance,
      List<CaptureInstance> others,
      Lsn from,
      Lsn to,
      Consumer<Row> out)
      throws SQLException {
    Rows purged =
        new Rows(
            "(" + ChangeTable.purged(sql.dialect(), instance, others, used) + ") c",
            Rows.ALWAYS,
            List.of(from, to));
    read(sql, "/* tidemark:read-changes */", purged, true, out, rows -> {});
  }

  /** The changes in {@code (from, to]}. */
  public Rows changes(Dialect dialect, CaptureInstance instance, Lsn from, Lsn to) {
    return new Rows(
        "(" + ChangeTable.rows(dialect, instance, used) + ") c",
        ChangeTable.IS_BEFORE_IMAGE,
        List.of(from, to));
  }

  /**
   * Hands over signed rows, one for each source row or, if {@code summed}, one for each key. The
   * {@code tag} is a comment that names the statement.
   */
  public Counts read(
      Sql sql, String tag, Rows rows, boolean summed, Consumer<Row> out, LongConsumer examined)
      throws SQLException {
    try {
      return stream(sql, tag, rows, summed, out, examined);
    } catch (SQLException e) {
      Faults.throwIfTransient(e);
      if (Faults.isValueError(e)) {
        throw FailingExpression.unexplained(this, e);
      }
      throw e;
    }
  }

  private Counts stream(
      Sql sql, String tag, Rows rows, boolean summed, Consumer<Row> out, LongConsumer examined)
      throws SQLException {
    List<ValueType> keyTypes = definition.keys().stream().map(Field::type).toList();
    int nullColumn = keys.size() + measures.size() + 1;
    long[] examinedAndSent = new long[2];
    String signed = signedRows(sql.dialect(), rows);
    sql.stream(
        tag + " " + (summed ? sums(sql.dialect(), signed) : signed),
        result -> {
          Row row =
              Values.row(
                  result,
                  keyTypes,
                  measures.size(),
                  key -> fact + ": " + definition.keys().get(key).name());
          int falseNull = result.getInt(nullColumn);
          if (falseNull != 0) {
            throw unexpectedNull(used.get(falseNull - 1));
          }
          long count = summed ? result.getLong(nullColumn + 1) : 1;
          examined.accept(count);
          examinedAndSent[0] += count;
          examinedAndSent[1]++;
          if (!row.isZero()) {
            out.accept(row);
          }
        },
        rows.parameters().toArray());
    return new Counts(examinedAndSent[0], examinedAndSent[1]);
  }

  /** How many rows there are, and how many keys. */
  Counts count(Sql sql, Rows rows) throws SQLException {
    String groups = IntStream.range(0, keys.size()).mapToObj(i -> "k" + i).collect(joining(", "));
    return sql.first(
            "SELECT SUM(n), COUNT(*) FROM (SELECT COUNT(*) AS n FROM (%s) r%s) g"
                .formatted(
                    signedRows(sql.dialect(), rows), keys.isEmpty() ? "" : " GROUP BY " + groups),
            row -> new Counts(row.getLong(1), row.getLong(2)),
            rows.parameters().toArray())
        .orElseThrow();
  }

  private String signedRows(Dialect dialect, Rows rows) {
    StringJoiner select = new StringJoiner(", ");
    for (int i = 0; i < keys.size(); i++) {
      select.add(dialect.asKey(keys.get(i), definition.keys().get(i).type()) + " AS k" + i);
    }
    for (int i = 0; i < measures.size(); i++) {
      String value = dialect.widened(measures.get(i), definition.measures().get(i).type());
      select.add(
          "CASE WHEN %s THEN -%s ELSE %2$s END AS m%3$s".formatted(rows.negatedWhen(), value, i));
    }
    String falseNull = firstFalseNull(dialect);
    select.add(falseNull + " AS n");
    // A NULL in a NOT NULL column stops the job, so the condition must not filter its row out.
    String filter = where.isEmpty() ? "" : " WHERE (" + where + ") OR " + falseNull + " > 0";
    return "SELECT " + select + " FROM " + rows.from() + filter;
  }

  /** SQL for the number, from 1, of a NOT NULL column that holds NULL; otherwise 0. */
  private String firstFalseNull(Dialect dialect) {
    String cases =
        IntStream.range(0, used.size())
            .filter(i -> !definition.columns().get(i).nullable())
            .mapToObj(
                i -> " WHEN " + dialect.quote(used.get(i).name()) + " IS NULL THEN " + (i + 1))
            .collect(joining());
    return cases.isEmpty() ? "0" : "CASE" + cases + " ELSE 0 END";
  }

  private String sums(Dialect dialect, String signedRows) {
    String groups = IntStream.range(0, keys.size()).mapToObj(i -> "k" + i).collect(joining(", "));
    String sums =
        IntStream.range(0, measures.size()).mapToObj(i -> "SUM(m" + i + "), ").collect(joining());
    return "SELECT %s%sMAX(n), %s FROM (%s) r%s"
        .formatted(
            keys.isEmpty() ? "" : groups + ", ",
            sums,
            dialect.countRows(),
            signedRows,
            keys.isEmpty() ? "" : " GROUP BY " + groups);
  }

  private TidemarkException unexpectedNull(SourceColumn column) {
    return new TidemarkException(
        ErrorCode.UNEXPECTED_NULL,
        ("%s: a change to %s holds NULL in the NOT NULL column %s. CDC does this for rows that are"
                + " older than a column added with a default. Nothing was written. %s")
            .formatted(fact, definition.source(), column.name(), SourceColumn.ALTER_WITHOUT_CDC));
  }
}
