package io.tidemark.warehouse.dialect;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Row;
import io.tidemark.model.SqlType;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.dialect.WarehouseDialect.Hashed;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL as a warehouse. A staged batch is one row of arrays, so that staging and unstaging
 * cost a few pages each and leave no dead row per key behind.
 */
final class PostgresWarehouse implements WarehouseDialect {
  /**
   * The condition that a policy hides rows from this login. It is formatted with the SQL of the
   * table's name. Permissive policies are ORed, so one that is plainly true shows all rows, unless
   * there is a restrictive one.
   */
  static final String HIDES_ROWS =
      """
      row_security_active(%1$s) AND NOT COALESCE((
        SELECT bool_or(polpermissive AND pg_get_expr(polqual, polrelid) = 'true') AND bool_and(polpermissive)
        FROM pg_policy WHERE polrelid = %1$s::regclass AND polcmd IN ('r', '*') AND EXISTS (
          SELECT FROM unnest(polroles) r WHERE CASE WHEN r = 0 THEN true ELSE pg_has_role(r, 'USAGE') END)), false)\
      """;

  private static final int BATCHES_PER_DELETE = 50;
  private static final int NANOS_PER_MICROSECOND = 1000;
  private static final String LOCK_TIMEOUT = "55P03";

  @Override
  public String nameFor(String typed) {
    // The server would cut it short in silence.
    if (!Dialect.POSTGRES.takesName(typed)) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "The name "
              + typed
              + " is over PostgreSQL's 63 bytes. Shorten it, or the fact's name that it is made"
              + " from.");
    }
    if (!typed.matches("[\\p{L}_][\\p{L}\\p{N}_$]*")) {
      return typed;
    }
    // As the server folds an unquoted name: ASCII letters only.
    StringBuilder folded = new StringBuilder();
    typed.chars().forEach(c -> folded.append((char) (c < 128 ? Character.toLowerCase(c) : c)));
    return folded.toString();
  }

  @Override
  public TableName temporary(String name) {
    return new TableName("pg_temp", name);
  }

  @Override
  public List<String> createStaging(StagingTable staging) {
    StringJoiner columns = new StringJoiner(", ");
    StringJoiner uncompressed = new StringJoiner(", ");
    for (Column column : staging.columns()) {
      columns.add(column.name() + " " + arrayType(column.type()));
      uncompressed.add("ALTER COLUMN " + column.name() + " SET STORAGE EXTERNAL");
    }
    return List.of(
        ("CREATE TABLE %s (Run bigint NOT NULL, Increment bigint NOT NULL, Batch bigint NOT NULL,"
                + " BatchRows int NOT NULL, %s, PRIMARY KEY (Run, Increment, Batch))")
            .formatted(staging.name(), columns),
        "ALTER TABLE " + staging.name() + " " + uncompressed);
  }

  /** Without a length or scale: a cast to one would cut or round a value in silence. */
  private static String arrayType(ValueType type) {
    return Dialect.POSTGRES.typeName(type).replaceFirst("\\(.*", "") + "[]";
  }

  @Override
  public void stage(
      Sql sql,
      StagingTable staging,
      IncrementId increment,
      long batch,
      List<Row> rows,
      boolean again)
      throws SQLException {
    List<Column> columns = staging.columns();
    List<StringBuilder> arrays = columns.stream().map(any -> new StringBuilder("{")).toList();
    for (Row row : rows) {
      List<@Nullable Object> values = staging.values(row);
      for (int i = 0; i < values.size(); i++) {
        requireStorable(columns.get(i), values.get(i));
        appendElement(arrays.get(i), values.get(i));
      }
    }
    List<Object> parameters =
        new ArrayList<>(List.of(increment.run(), increment.number(), batch, rows.size()));
    arrays.forEach(array -> parameters.add(array.append('}').toString()));
    sql.update(
        "/* tidemark:stage-rows */ INSERT INTO %s VALUES (?, ?, ?, ?, %s) ON CONFLICT DO NOTHING"
            .formatted(
                staging.name(),
                columns.stream()
                    .map(column -> "CAST(? AS " + arrayType(column.type()) + ")")
                    .collect(joining(", "))),
        parameters.toArray());
  }

  private static void requireStorable(Column column, @Nullable Object value) {
    if (value instanceof String text && text.indexOf('\0') >= 0) {
      throw new UnstorableValue(
          column,
          "has a NUL character, and PostgreSQL cannot store one. Nothing was written. Correct the"
              + " source row, then run `tidemark resync` and start the job.");
    }
    // Rounded, times that differ would be one key.
    if (value instanceof Temporal time
        && time.isSupported(NANO_OF_SECOND)
        && time.get(NANO_OF_SECOND) % NANOS_PER_MICROSECOND != 0) {
      throw new UnstorableValue(
          column,
          "has a time with a seventh decimal of a second, and PostgreSQL keeps six. Nothing was written. Cast it to fewer in the pipeline file, as in CAST(value AS %s(6)), then run `tidemark init` and start the job. %s"
              .formatted(
                  SqlType.of(column.type()).name(),
                  Changelog.step("Cast times with seven decimals")));
    }
  }

  private static void appendElement(StringBuilder array, @Nullable Object value) {
    if (array.length() > 1) {
      array.append(',');
    }
    if (value == null) {
      array.append("NULL");
    } else if (value instanceof String text) {
      array.append('"').append(text.replace("\\", "\\\\").replace("\"", "\\\"")).append('"');
    } else {
      array.append(Values.text(value));
    }
  }

  @Override
  public String readStaged(Column column) {
    return "unnest(%1$s)%2$s AS %1$s".formatted(column.name(), column.collation(Dialect.POSTGRES));
  }

  @Override
  public boolean unstageSome(Sql sql, StagingTable staging, Fragment condition)
      throws SQLException {
    Fragment delete =
        Fragment.of(
            "DELETE FROM %s WHERE ctid = ANY (ARRAY(SELECT ctid FROM %s WHERE %s LIMIT %s))",
            staging.name(), staging.name(), condition, BATCHES_PER_DELETE);
    return sql.update("/* tidemark:unstage-rows */ " + delete.text(), delete.parameters().toArray())
        == BATCHES_PER_DELETE;
  }

  @Override
  public String countStaged() {
    return "SUM(BatchRows)";
  }

  @Override
  public void prepareToLock(Sql sql, Duration writerTimeout) throws SQLException {
    // A frozen job must not hold the lock for good, or no other could replace it.
    sql.execute(
        "SET LOCAL idle_in_transaction_session_timeout = "
            + writerTimeout.toMillis()
            // A cached plan may have been made while the tables were small.
            + "; SET LOCAL plan_cache_mode = force_custom_plan");
  }

  @Override
  public boolean isLockTimeout(SQLException fault) {
    return LOCK_TIMEOUT.equals(fault.getSQLState());
  }

  @Override
  public String isInstance(String column, String name) {
    return "LOWER(" + column + ") = LOWER(?)";
  }

  @Override
  public String defaultCollation() {
    return "";
  }

  @Override
  public String plainText(String column) {
    return inTableCollation("CAST(" + column + " AS text)");
  }

  @Override
  public String nullText() {
    return "CAST(NULL AS text)";
  }

  @Override
  public String inTableCollation(String text) {
    return text + " COLLATE \"default\"";
  }

  @Override
  public ValueType sumType(ValueType type) {
    return ValueType.decimal(0, 0);
  }

  @Override
  public Fragment deleteJoined(String table, Fragment derived, String condition) {
    return Fragment.of("DELETE FROM %s USING %s WHERE %s", table, derived, condition);
  }

  /** In one statement, which looks for the rows once. */
  @Override
  public List<Fragment> rewrite(
      TableName table,
      Fragment picked,
      Function<Fragment, List<Fragment>> inserts,
      Fragment deleted) {
    List<Fragment> steps = new ArrayList<>();
    steps.add(Fragment.of("picked AS (SELECT ctid AS place, * FROM %s WHERE %s)", table, picked));
    for (Fragment insert : inserts.apply(Fragment.of("SELECT * FROM picked"))) {
      steps.add(Fragment.of("step%s AS (%s)", steps.size(), insert));
    }
    return List.of(
        Fragment.of(
            "WITH %s DELETE FROM %s WHERE ctid = ANY (ARRAY(SELECT place FROM picked WHERE %s))",
            Fragment.join(", ", steps), table, deleted));
  }

  @Override
  public Fragment updateSome(String table, Fragment assignment, Fragment condition, long rows) {
    // The condition is repeated, since partitions share their values of ctid.
    return Fragment.of(
        "UPDATE %s SET %s WHERE %s AND ctid = ANY (ARRAY(SELECT ctid FROM %s WHERE %s LIMIT %s))",
        table, assignment, condition, table, condition, rows);
  }

  @Override
  public void preferIndexes(Sql sql, boolean prefer) throws SQLException {
    // The planner has no statistics on rows that this transaction has just added.
    String value = prefer ? "off" : "DEFAULT";
    sql.execute(
        Stream.of("enable_seqscan", "enable_hashjoin", "enable_mergejoin")
            .map(setting -> "SET LOCAL " + setting + " TO " + value)
            .collect(joining("; ")));
  }

  @Override
  public void refreshStatistics(Sql sql, String table) throws SQLException {
    // For a login that does not own the table this only warns, and autovacuum does it later.
    sql.execute("ANALYZE (SKIP_LOCKED) " + table);
  }

  @Override
  public long estimateRows(Sql sql, TableName table) throws SQLException {
    return sql.number(
        "SELECT CAST(reltuples AS bigint) FROM pg_class WHERE oid = to_regclass(?)",
        table.toString());
  }

  @Override
  public void reclaim(Sql sql, TableName table) throws SQLException {
    // For a login that does not own the table this only warns, and autovacuum does it later.
    sql.execute("VACUUM (SKIP_LOCKED, TRUNCATE false) " + table);
  }

  /**
   * An index can cover this hash, unlike {@link #hash}. Each key is put in an array, whose hash
   * function takes any type, and NULL.
   */
  @Override
  public String keyHash(List<Hashed> keys) {
    StringJoiner hash = new StringJoiner(" # ", "(", ")");
    for (int i = 0; i < keys.size(); i++) {
      Hashed key = keys.get(i);
      String value = key.type().summable() ? "CAST(" + key.sql() + " AS decimal)" : key.sql();
      hash.add("hash_array_extended(ARRAY[%s], %s)".formatted(value, i + 1));
    }
    return hash.toString();
  }

  @Override
  public String isSame(String one, String other) {
    // No index serves this form, so the planner cannot prefer a poorer one to that of the hash.
    return "(%s) IS NOT DISTINCT FROM (%s)".formatted(one, other);
  }

  @Override
  public String planHint(boolean bulk) {
    return "";
  }

  @Override
  public String times(String measure, ValueType type, String count) {
    return measure + " * " + count;
  }

  @Override
  public String hash(List<Hashed> values) {
    // The server's own hash functions can differ between machines, and these hashes are stored.
    return values.stream()
        .map(
            value ->
                switch (value.type().kind()) {
                  case DECIMAL -> "trim_scale(" + value.sql() + ")";
                  // Adding 0 turns -0 into 0.
                  case FLOAT -> value.sql() + " + 0";
                  default -> value.sql();
                })
        .collect(
            joining(
                ", ",
                "CAST(CAST('x' || encode(substr(sha256(convert_to(CAST(ROW(",
                ") AS text), 'UTF8')), 1, 8), 'hex') AS bit(64)) AS bigint)"));
  }

  @Override
  public String repeated(String times) {
    return "CROSS JOIN LATERAL generate_series(1, " + times + ") AS copies";
  }

  @Override
  public String statementTime() {
    return "statement_timestamp()";
  }

  @Override
  public int mostJoinedDecimals() {
    return Integer.MAX_VALUE;
  }

  @Override
  public Map<String, String> codePages(Sql sql, String table) {
    // A character that the database's encoding lacks is an error.
    return Map.of();
  }

  @Override
  public String isBeyondCodePage(String key, String collation) {
    return "1 = 0";
  }

  @Override
  public Optional<String> lockWhole(String table) {
    return Optional.empty();
  }

  @Override
  public List<TableName> tablesLike(Sql sql, TableName typed) throws SQLException {
    String tables =
        "SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
            + " WHERE c.relkind IN ('r', 'p', 'v', 'f') AND (pg_has_role(c.relowner, 'USAGE') OR"
            + " has_table_privilege(c.oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES,"
            + " TRIGGER') OR has_any_column_privilege(c.oid, 'SELECT, INSERT, UPDATE, REFERENCES'))"
            + " AND ";
    Sql.Mapper<TableName> name = row -> new TableName(row.getString(1), row.getString(2));
    // The usual spellings are found by an index, however many tables the warehouse has.
    List<TableName> usual =
        sql.list(
            tables + "c.relname IN (CAST(? AS name), CAST(? AS name))",
            name,
            typed.name(),
            typed.name().toLowerCase(Locale.ROOT));
    // By length, since what lower() does to a letter beyond ASCII depends on the locale.
    return usual.stream().anyMatch(typed::matches)
        ? usual
        : sql.list(tables + "char_length(c.relname) = char_length(?)", name, typed.name());
  }

  @Override
  public long insertReturning(Sql sql, String into, String values, String column)
      throws SQLException {
    return sql.insert("INSERT INTO %s VALUES (%s)".formatted(into, values), column);
  }

  @Override
  public Optional<Long> nextIdentity(Sql sql, String table, String column) throws SQLException {
    Optional<String> sequence =
        sql.first(
            "SELECT s FROM pg_get_serial_sequence(?, ?) s WHERE has_sequence_privilege(s,"
                + " 'SELECT')",
            row -> row.getString(1),
            table,
            column);
    return sequence.isEmpty()
        ? Optional.empty()
        : Optional.of(sql.number("SELECT last_value + is_called::int FROM " + sequence.get()));
  }

  @Override
  public boolean hidesRows(Sql sql, String table, boolean quiet) throws SQLException {
    return sql.number("SELECT (" + HIDES_ROWS.formatted("?") + ")::int", table, table) == 1;
  }

  @Override
  public String howToShowAllRows(String user) {
    return "Give it a policy with USING (true), or exempt it from every policy:\n  ALTER ROLE "
        + user
        + " BYPASSRLS;";
  }

  @Override
  public List<String> maskedColumns(Sql sql, String table) {
    return List.of();
  }
}
