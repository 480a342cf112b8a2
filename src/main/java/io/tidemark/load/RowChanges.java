package io.tidemark.load;

import static java.util.stream.Collectors.joining;

import io.tidemark.model.SqlType;
import io.tidemark.model.TableName;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Step;
import io.tidemark.sql.Syntax;
import io.tidemark.tsql.Typing;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the statements that change a script's rows. */
final class RowChanges {
  private static final Pattern NUMERIC_DATE = Pattern.compile("' *\\d+[-/.]\\d+[-/.]\\d");

  private final Loading loading;
  private long inserted;
  private long changed;

  /** For each table, the identity column to which the script has given values of its own. */
  private final Map<String, String> filledIdentities = new HashMap<>();

  /** A column, and whether the server fills it. */
  private record Target(String name, boolean identity, boolean automatic) {}

  RowChanges(Loading loading) {
    this.loading = loading;
  }

  long inserted() {
    return inserted;
  }

  /** The rows that have been updated or deleted. */
  long changed() {
    return changed;
  }

  void insert(Step.Insert step) throws SQLException {
    List<String> columns = columns(step.table(), step.columns());
    Assignment to = loading.to(step.table());
    StringJoiner rows = new StringJoiner(", ", "VALUES ", "");
    for (List<Syntax> row : step.rows()) {
      if (row.size() != columns.size()) {
        throw new Refused(
            0,
            "A row has %s values for the %s columns %s."
                .formatted(row.size(), columns.size(), columns));
      }
      rows.add(
          IntStream.range(0, row.size())
              .mapToObj(i -> to.of(columns.get(i), row.get(i)))
              .collect(joining(", ", "(", ")")));
    }
    insert(step.table(), columns, rows.toString());
  }

  /** The query's values are converted to the columns' types by T-SQL's rules too. */
  void insert(Step.InsertQuery step) throws SQLException {
    if (loading.dateOrder.equals("dmy") && NUMERIC_DATE.matcher(step.query()).find()) {
      throw new Refused(
          0,
          "In a SELECT the sandbox does not follow SET DATEFORMAT dmy. Write the date as"
              + " '20240131'.");
    }
    List<String> columns = columns(step.table(), step.columns());
    Assignment to = loading.to(step.table());
    StringJoiner values = new StringJoiner(", ");
    StringJoiner names = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      SqlType type = to.column(columns.get(i)).type();
      names.add("c" + i);
      values.add(
          type.valueType().isEmpty() && !type.is(SqlType.Family.TEXT)
              ? "c" + i
              // A cast to the column's own length would cut a text short.
              : "CAST(c%1$s AS %2$s) AS c%1$s"
                  .formatted(i, type.is(SqlType.Family.TEXT) ? "nvarchar(max)" : type));
    }
    insert(
        step.table(),
        columns,
        loading
            .translation()
            .query("SELECT %s FROM (%s\n) q (%s)".formatted(values, step.query(), names)));
  }

  private void insert(TableName table, List<String> columns, String rows) throws SQLException {
    inserted +=
        loading.sql.change(
            "INSERT INTO %s %s %s"
                .formatted(SandboxNames.table(table), SandboxNames.list(columns), rows));
  }

  private List<String> columns(TableName table, List<String> named) throws SQLException {
    loading.to(table);
    List<Target> all = targets(table);
    for (Target identity : all.stream().filter(Target::identity).toList()) {
      if (named.stream().anyMatch(identity.name()::equalsIgnoreCase)) {
        filledIdentities.put(SandboxNames.table(table), identity.name());
      } else {
        raiseIdentities();
      }
    }
    return named.isEmpty()
        ? all.stream().filter(each -> !each.automatic()).map(Target::name).toList()
        : named;
  }

  private List<Target> targets(TableName table) throws SQLException {
    return loading.sql.list(
        "SELECT attname, attidentity <> '', attidentity <> '' OR attgenerated <> '' FROM"
            + " pg_attribute WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT"
            + " attisdropped ORDER BY attnum",
        row -> new Target(row.getString(1), row.getBoolean(2), row.getBoolean(3)),
        SandboxNames.table(table));
  }

  /** As in SQL Server, an identity goes on after the highest value that was inserted. */
  void raiseIdentities() throws SQLException {
    for (Map.Entry<String, String> each : filledIdentities.entrySet()) {
      if (loading.exists(each.getKey())) {
        loading.sql.number(
            ("SELECT setval(seqrelid, highest) FROM pg_sequence, (SELECT MAX(%s) AS highest FROM"
                    + " %s) t WHERE seqrelid = CAST(pg_get_serial_sequence(?, ?) AS regclass) AND"
                    + " seqincrement > 0 AND highest >= COALESCE(pg_sequence_last_value(seqrelid),"
                    + " seqstart)")
                .formatted(SandboxNames.name(each.getValue()), each.getKey()),
            each.getKey(),
            each.getValue());
      }
    }
    filledIdentities.clear();
  }

  void update(Step.Update step) throws SQLException {
    Assignment to = loading.to(step.table());
    String values =
        step.values().entrySet().stream()
            .map(
                each ->
                    SandboxNames.name(each.getKey())
                        + " = "
                        + to.of(each.getKey(), each.getValue()))
            .collect(joining(", "));
    changed +=
        loading.sql.change(
            "UPDATE %s SET %s%s"
                .formatted(SandboxNames.table(step.table()), values, where(to, step.where())));
  }

  /** Runs it as a DELETE, since a captured table refuses TRUNCATE. */
  void truncate(TableName table) throws SQLException {
    delete(new Step.Delete(table, null));
    for (Target column : targets(table)) {
      if (column.identity()) {
        loading.alter(table, "ALTER " + SandboxNames.name(column.name()) + " RESTART");
      }
    }
  }

  void delete(Step.Delete step) throws SQLException {
    raiseIdentities();
    changed +=
        loading.sql.change(
            "DELETE FROM "
                + SandboxNames.table(step.table())
                + where(loading.to(step.table()), step.where()));
  }

  private String where(Assignment to, @Nullable Syntax condition) {
    return condition == null
        ? ""
        : " WHERE " + loading.translation().write(Typing.requireCondition(to.bind(condition)));
  }
}
