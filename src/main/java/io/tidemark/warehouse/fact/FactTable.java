package io.tidemark.warehouse.fact;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.Sources;
import io.tidemark.delta.Netted;
import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.FactSettings;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Version;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.Row;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.state.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that reads one table that has a fact's columns. Signed rows have the columns {@code k0..}
 * and {@code m0..}. {@link FactWriter} appends to it.
 *
 * @param source with several sources, the one whose rows it reads and writes; null for all rows
 * @param version the version whose rows it reads and writes; null for all rows, or while the fact
 *     has had only one
 */
public record FactTable(
    FactDefinition definition,
    TableShape shape,
    @Nullable String source,
    @Nullable Integer version) {
  /** What queries call the column that names a row's source. */
  public static final String SOURCE = "src";

  public FactTable(FactDefinition definition, TableShape shape) {
    this(definition, shape, null, null);
  }

  public static FactTable of(Sql sql, FactDefinition definition) throws SQLException {
    return new FactTable(definition, TableShape.of(sql, definition.table()));
  }

  public static FactTable of(Sql sql, StoredFact stored) throws SQLException {
    return of(stored, TableShape.of(sql, stored.table()));
  }

  /** The rows of the fact's newest version, in the given one of its tables. */
  public static FactTable of(StoredFact stored, TableShape shape) {
    return new FactTable(
        stored.definition(), shape, stored.source(), stored.settings().rowVersion());
  }

  public FactTable of(Version other) {
    return new FactTable(other.asStored(), shape, source, other.number());
  }

  /** The same rows in another table with these columns. */
  public FactTable in(TableShape other) {
    return new FactTable(definition, other, source, version);
  }

  /** The same rows, read with the columns and types of another definition. */
  public FactTable with(FactDefinition other) {
    return new FactTable(other, shape, source, version);
  }

  /** This source's rows of all versions, in the columns of this one. */
  public FactTable ofAnyVersion() {
    return new FactTable(definition, shape, source, null);
  }

  /** Whether the table has every column of the definition. */
  public boolean isReadable() {
    return written().stream().allMatch(column -> shape.find(column).isPresent());
  }

  /** The SQL of the values that mark a row as this source's and this version's, by column. */
  Map<String, String> owner() {
    Map<String, String> values = new LinkedHashMap<>();
    if (source != null) {
      values.put(Sources.COLUMN, shape.dialect().literal(source));
    }
    if (version != null && version > 1) {
      values.put(Version.COLUMN, version.toString());
    }
    return values;
  }

  /** Narrows a condition to the rows of this source and version. */
  public String own(String condition) {
    return Stream.concat(isOwn(shape.quoted()).stream(), Stream.of(condition))
        .collect(joining(" AND "));
  }

  /** The rows of this source and version, as a table for a FROM clause. It needs an alias. */
  public String ownRows() {
    List<String> conditions = isOwn("f");
    // Named one by one, since a view with * would keep users from dropping or altering the columns
    // that they have added.
    String columns =
        Stream.concat(written().stream(), Stream.of(Sources.COLUMN, AfterClose.COLUMN))
            .distinct()
            .filter(column -> shape.find(column).isPresent())
            .map(shape::quoted)
            .collect(joining(", "));
    return conditions.isEmpty()
        ? shape.quoted()
        : "(SELECT %s FROM %s f WHERE %s)"
            .formatted(columns, shape.quoted(), String.join(" AND ", conditions));
  }

  private List<String> isOwn(String table) {
    List<String> conditions = new ArrayList<>();
    owner()
        .forEach(
            (column, value) ->
                conditions.add("%s.%s = %s".formatted(table, shape.quoted(column), value)));
    if (version != null && version == 1) {
      conditions.add("%s.%s IS NULL".formatted(table, shape.quoted(Version.COLUMN)));
    }
    return conditions;
  }

  /** A query with one row for each row of this source and version that meets the condition. */
  public Fragment ownWhere(String condition) {
    return Fragment.of("SELECT 1 AS one FROM %s WHERE %s", shape.quoted(), own(condition));
  }

  /** As {@link #columnsOf}, with those for the source and the version. */
  public List<String> written() {
    List<String> names = columnsOf(definition, source != null);
    if (version != null) {
      names.add(Version.COLUMN);
    }
    return names;
  }

  /**
   * Casts signed rows to the scale of this table's columns, which may have more decimals. Otherwise
   * SQL Server would round a union of the two 38-digit types to the lesser scale.
   */
  Fragment atOwnScale(Fragment rows) {
    Dialect dialect = shape.dialect();
    List<Column> columns = numberedColumns();
    StringJoiner select = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      String name = columns.get(i).name();
      ValueType stored = storedType(definition.fields().get(i));
      boolean decimal = stored.kind() == ValueType.Kind.DECIMAL;
      select.add(decimal ? dialect.widened(name, stored) + " AS " + name : name);
    }
    return Fragment.of("SELECT %s FROM (%s) n", select, rows);
  }

  /** A query for the table's own rows, as signed rows with the given sign. */
  public String rows(String sign) {
    return rows(sign, Map.of(), any -> false);
  }

  /** The same, unsigned, where a measure that is NULL stays NULL. */
  String rowsWithNulls() {
    return rows("", Map.of(), any -> true);
  }

  private String rows(String sign, Map<String, String> moreGroups, Predicate<Field> keepsNull) {
    Dialect dialect = shape.dialect();
    StringJoiner select = selectGroups(moreGroups);
    for (int i = 0; i < definition.measures().size(); i++) {
      Field field = definition.measures().get(i);
      String value = dialect.widened(shape.quoted(field.name()), storedType(field));
      if (!keepsNull.test(field)) {
        // SQL Server takes a plain 0 for an int, and would drop decimals to fit its ten digits.
        value = "COALESCE(%s, %s)".formatted(value, dialect.widened("0", storedType(field)));
      }
      select.add(sign + value + " AS m" + i);
    }
    return "SELECT " + select + " FROM " + ownRows() + " f";
  }

  /** A query for the totals per key of the rows that meet a condition on {@code f}. */
  public String totals(String condition) {
    return netted(Fragment.of("%s WHERE %s", rows(""), condition)).text();
  }

  Fragment netted(Fragment rows) {
    return Netted.select(keys(), measures(), null, rows);
  }

  /**
   * The totals per key, where a measure that was added later is NULL for a key that has no value of
   * it. If the table has sources, {@link #SOURCE} follows the keys.
   */
  String totals(String condition, FactSettings settings) {
    return totals(condition, settings, Map.of());
  }

  /** The same, also grouped by further texts. {@code texts} has the SQL of each by its name. */
  public String totals(String condition, FactSettings settings, Map<String, String> texts) {
    Map<String, String> more = withSource(texts, settings);
    List<Column> groups = new ArrayList<>(keys());
    more.keySet().forEach(name -> groups.add(new Column(name, ValueType.text(0))));
    String rows = rows("", more, field -> settings.isLate(field.name()));
    return Netted.select(groups, measures(), null, Fragment.of("%s WHERE %s", rows, condition))
        .text();
  }

  /** The columns of {@link #totals}, without summing, for a table that has one row for each key. */
  public String storedTotals(FactSettings settings, Map<String, String> texts) {
    StringJoiner select = selectGroups(withSource(texts, settings));
    for (int i = 0; i < definition.measures().size(); i++) {
      select.add(shape.quoted(definition.measures().get(i).name()) + " AS m" + i);
    }
    return "SELECT " + select + " FROM " + ownRows() + " f";
  }

  private Map<String, String> withSource(Map<String, String> texts, FactSettings settings) {
    Map<String, String> all = new LinkedHashMap<>(texts);
    Sources.columns(settings.bySource()).forEach(name -> all.put(SOURCE, shape.quoted(name)));
    return all;
  }

  private StringJoiner selectGroups(Map<String, String> afterKeys) {
    StringJoiner select = new StringJoiner(", ");
    for (int i = 0; i < definition.dimensions().size(); i++) {
      select.add(key(definition.dimensions().get(i)) + " AS k" + i);
    }
    afterKeys.forEach((name, value) -> select.add(value + " AS " + name));
    return select;
  }

  public boolean isText(Field dimension) {
    return storedType(dimension).kind() == ValueType.Kind.TEXT;
  }

  /** The condition on {@code f} that a row's key is among these. */
  public String has(ClosedKeys keys) {
    return isBelow(shape.dialect(), index -> key(definition.dimensions().get(index)), keys);
  }

  /**
   * The condition that a key is closed, given the SQL of each dimension as it is grouped. It is
   * false for NULL, and never unknown, so it can be negated.
   */
  public static String isBelow(Dialect dialect, IntFunction<String> dimension, ClosedKeys keys) {
    String below = "";
    for (int i = keys.limits().size() - 1; i >= 0; i--) {
      ClosedKeys.Limit limit = keys.limits().get(i);
      String key = dimension.apply(limit.index());
      String bound = Values.literal(dialect, limit.value(), limit.dimension().type());
      String less =
          (limit.value() instanceof String text
                  ? "LEFT(%s, %s)".formatted(key, text.length())
                  : key)
              + " < "
              + bound;
      below =
          "(%s IS NOT NULL AND %s)"
              .formatted(
                  key,
                  below.isEmpty()
                      ? less
                      : "(%s OR (%s = %s AND %s))".formatted(less, key, bound, below));
    }
    return below;
  }

  public boolean hasTotals(PublishSql sql, ClosedKeys keys) throws SQLException {
    return sql.exists(Fragment.of("%s", totals(has(keys))));
  }

  public String auditId() {
    return shape.quoted(AuditTable.ID);
  }

  /** Reads the totals per key in one statement, which sees each publish whole or not at all. */
  public void readTotals(Sql sql, Condition condition, Consumer<Row> out) throws SQLException {
    read(sql, new Fragment(totals(condition.sql()), condition.parameters()), out);
  }

  void read(Sql sql, Fragment totals, Consumer<Row> out) throws SQLException {
    List<ValueType> keyTypes = definition.dimensions().stream().map(this::storedType).toList();
    int measures = definition.measures().size();
    sql.stream(
        totals.text(),
        result ->
            out.accept(
                Values.row(result, keyTypes, measures, i -> definition.dimensions().get(i).name())),
        totals.parameters().toArray());
  }

  /** The SQL of a dimension as it is grouped. */
  public String key(Field dimension) {
    return shape.dialect().asKey(shape.quoted(dimension.name()), storedType(dimension));
  }

  /** The columns that are missing, or would change the source's values silently. */
  public List<String> misfits() {
    return Stream.concat(
            definition.dimensions().stream()
                .filter(key -> !fits(key, type -> type.kind() == key.type().kind())),
            definition.measures().stream().filter(measure -> !fits(measure, ValueType::summable)))
        .map(Field::name)
        .toList();
  }

  /** A column that is merely too small passes, since a write to it fails with an error. */
  private boolean fits(Field field, Predicate<ValueType> ofRightKind) {
    return columnType(field)
        .filter(ofRightKind)
        .filter(type -> keepsDigits(type, field))
        .isPresent();
  }

  private boolean keepsDigits(ValueType column, Field field) {
    ValueType needed = shape.dialect().storable(field.type());
    return column.holds(needed)
        || (column.kind() != ValueType.Kind.TIMESTAMP
            && !isUnboundedDecimal(needed)
            && column.scale() >= needed.scale());
  }

  private static boolean isUnboundedDecimal(ValueType type) {
    return type.kind() == ValueType.Kind.DECIMAL && type.size() == 0;
  }

  private Optional<ValueType> columnType(Field field) {
    return shape.find(field.name()).map(TableShape.Column::type);
  }

  public ValueType storedType(Field field) {
    return columnType(field).orElse(field.type());
  }

  /** The columns that a publish writes. */
  public static List<String> columnsOf(FactDefinition fact, boolean bySource) {
    List<String> names = new ArrayList<>(fact.fields().stream().map(Field::name).toList());
    names.add(AuditTable.ID);
    names.addAll(Sources.columns(bySource));
    return names;
  }

  private List<Column> numberedColumns() {
    return Stream.concat(keys().stream(), measures().stream()).toList();
  }

  List<Column> keys() {
    return Column.numbered("k", definition.dimensions().stream().map(Field::type).toList());
  }

  public List<Column> measures() {
    return Column.numbered("m", definition.measures().stream().map(Field::type).toList());
  }
}
