package io.tidemark.source.plan;

import static java.util.stream.Collectors.joining;

import io.tidemark.compile.Binder;
import io.tidemark.config.FactConfig.Entry;
import io.tidemark.ir.Expr;
import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.InputDefinition.UsedColumn;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Faults;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.sql.Expression;
import io.tidemark.sql.Names;
import io.tidemark.sql.Refused;
import io.tidemark.tsql.Untranslated;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the entries of a pipeline file to one table's columns, and has the source type them. */
public final class InputResolver {
  private static final Set<String> NOT_JOINABLE =
      Set.of("float", "real", "binary", "varbinary", "timestamp", "sql_variant");

  private final Sql sql;
  private final SourceTable table;
  private final TableName typedName;
  private final List<SourceTable> joined;
  private final TableName fact;
  private final Findings findings;
  private final Set<SourceColumn> used = new TreeSet<>(Comparator.comparing(SourceColumn::name));
  private final SourceExpressions expressions;
  private Map<Expression, Expr> trees = Map.of();
  private boolean failed;

  /**
   * What a fact asks of the table.
   *
   * @param trees those of the expressions that come from a query
   */
  public record Request(
      List<Entry> joinKeys,
      List<Entry> dimensions,
      List<Entry> measures,
      @Nullable Expression where,
      Map<Expression, Expr> trees) {}

  private record Resolved(String sql, Field field) {}

  /**
   * Adds what it finds wrong to {@code findings}, naming {@code fact} there.
   *
   * @param joined all tables of the fact
   */
  public InputResolver(
      Sql sql,
      SourceTable table,
      TableName typedName,
      List<SourceTable> joined,
      TableName fact,
      Findings findings) {
    this.joined = joined;
    this.sql = sql;
    this.table = table;
    this.typedName = typedName;
    this.fact = fact;
    this.findings = findings;
    this.expressions = new SourceExpressions(sql);
  }

  /** Empty if there was a problem. Keys get the nearest type that {@code warehouse} has. */
  public Optional<InputQuery> resolve(Request request, Dialect warehouse) throws SQLException {
    trees = request.trees();
    List<Resolved> joinKeys = keys(joinable(request.joinKeys(), warehouse), warehouse);
    List<Resolved> dimensions = keys(request.dimensions(), warehouse);
    List<Resolved> measures = measures(request.measures());
    Expression where = request.where();
    List<String> conditions = new ArrayList<>();
    if (where != null) {
      condition(where).ifPresent(conditions::add);
    }
    // In SQL a NULL key joins nothing.
    joinKeys.forEach(key -> conditions.add(key.sql() + " IS NOT NULL"));
    requireOneInstanceWithAllColumns();
    List<UsedColumn> columns = failed ? List.of() : usedColumns();
    if (failed) {
      return Optional.empty();
    }
    return Optional.of(
        new InputQuery(
            fact,
            table,
            new InputDefinition(
                typedName,
                where == null ? "" : canonical(where),
                fields(joinKeys),
                fields(dimensions),
                fields(measures),
                columns),
            Stream.concat(joinKeys.stream(), dimensions.stream()).map(Resolved::sql).toList(),
            measures.stream().map(Resolved::sql).toList(),
            String.join(" AND ", conditions),
            List.copyOf(used),
            !trees.isEmpty()));
  }

  private static List<Field> fields(List<Resolved> resolved) {
    return resolved.stream().map(Resolved::field).toList();
  }

  /** Refuses the keys that cannot be joined on. No cast is suggested, since a key is a column. */
  private List<Entry> joinable(List<Entry> keys, Dialect warehouse) throws SQLException {
    List<Entry> joinable = new ArrayList<>();
    for (Entry key : keys) {
      SourceColumn column = table.column(key.name()).orElse(null);
      if (column != null && NOT_JOINABLE.contains(column.type())) {
        refuseJoin(key, "has the type " + column.type() + ", which the warehouse cannot match");
      } else if (column != null && losesDigits(typeOf(sql, table, column), warehouse)) {
        refuseJoin(key, "is a time with more digits than the warehouse keeps");
      } else {
        joinable.add(key);
      }
    }
    return joinable;
  }

  private static boolean losesDigits(ValueType type, Dialect warehouse) {
    return warehouse.storable(type).scale() < type.scale();
  }

  private void refuseJoin(Entry key, String reason) {
    refuse(
        "the join key %s %s. Join %s on another column.".formatted(key.name(), reason, typedName));
  }

  private List<Resolved> keys(List<Entry> entries, Dialect warehouse) throws SQLException {
    List<Resolved> keys = new ArrayList<>();
    for (Entry entry : entries) {
      typed(entry, "cannot be a key", "nvarchar(100)", type -> true)
          .ifPresent(
              key -> {
                ValueType type = key.field().type();
                keys.add(
                    resolved(entry, key.sql(), type.summable() ? type : warehouse.storable(type)));
              });
    }
    return keys;
  }

  private List<Resolved> measures(List<Entry> entries) throws SQLException {
    List<Resolved> measures = new ArrayList<>();
    for (Entry entry : entries) {
      typed(entry, "cannot be summed exactly", "decimal(19,4)", ValueType::summable)
          .ifPresent(measures::add);
    }
    return measures;
  }

  private Resolved resolved(Entry entry, String sql, ValueType type) {
    return new Resolved(sql, new Field(entry.name(), canonical(entry.expression()), type));
  }

  /** With the formulas, so that a change to one is a change to the definition. */
  private String canonical(Expression expression) {
    return expressions.withFormulas(table, expression).canonical();
  }

  private Optional<Resolved> typed(
      Entry entry, String refusal, String castTo, Predicate<ValueType> allowed)
      throws SQLException {
    return describe(
        entry.expression(),
        "SELECT %s AS v FROM %s WHERE 1 = 0",
        (bound, result) -> {
          Optional<ValueType> type = Values.typeOf(result.getMetaData(), 1).filter(allowed);
          if (type.isEmpty()) {
            refuse(
                "%s has the type %s, which %s. Write a cast, such as `%s: CAST(%s AS %s)`."
                    .formatted(
                        entry.name(),
                        result.getMetaData().getColumnTypeName(1),
                        refusal,
                        entry.name(),
                        entry.expression().text(),
                        castTo));
          }
          return type.map(found -> resolved(entry, bound, found));
        });
  }

  private Optional<String> condition(Expression where) throws SQLException {
    return describe(
        where,
        "SELECT 1 AS v FROM %2$s WHERE 1 = 0 AND %1$s",
        (bound, result) -> Optional.of(bound));
  }

  private interface Described<T> {
    Optional<T> of(String bound, ResultSet result) throws SQLException;
  }

  /**
   * An entry keeps the source's own meaning if it has one. Otherwise it is translated from T-SQL,
   * as a query's expressions always are.
   *
   * @param query a format that takes the expression and the table
   */
  private <T> Optional<T> describe(Expression expression, String query, Described<T> described)
      throws SQLException {
    if (!isUsable(expression)) {
      return Optional.empty();
    }
    Expr tree = trees.get(expression);
    String bound =
        tree == null ? expressions.asTyped(table, expression) : expressions.translated(table, tree);
    String reason;
    try {
      return describe(bound, query, described);
    } catch (SQLException e) {
      reason = reasonFor(e);
    }
    if (tree == null) {
      try {
        return describe(
            expressions.translated(table, Binder.over(table, expression.parse(), expressions)),
            query,
            described);
      } catch (Untranslated e) {
        reason = e.getMessage();
      } catch (Refused e) {
        // It is not T-SQL either, so the source's own words say the most.
      } catch (SQLException e) {
        reason = reasonFor(e);
      }
    }
    refuse(
        ErrorCode.BAD_PIPELINE,
        "the source cannot evaluate `%s` on %s: %s"
            .formatted(expression.text(), typedName, reason));
    return Optional.empty();
  }

  private <T> Optional<T> describe(String bound, String query, Described<T> described)
      throws SQLException {
    return sql.describe(
        query.formatted(bound, quotedTable()), result -> described.of(bound, result));
  }

  private static String reasonFor(SQLException refusal) throws SQLException {
    if (Faults.isTransient(refusal)) {
      throw refusal;
    }
    return String.valueOf(refusal.getMessage());
  }

  private boolean isUsable(Expression expression) {
    List<String> names;
    try {
      names = expressions.withFormulas(table, expression).names();
    } catch (IllegalArgumentException e) {
      return refuse(ErrorCode.BAD_PIPELINE, String.valueOf(e.getMessage()));
    }
    boolean usable = true;
    for (String name : names) {
      usable &= use(name, expression);
    }
    return usable;
  }

  private boolean use(String name, Expression expression) {
    SourceColumn column = table.column(name).orElse(null);
    Optional<SourceTable> owner =
        joined.stream().filter(other -> other.column(name).isPresent()).findFirst();
    if (column == null && owner.isPresent()) {
      return refuse(
          "`%s` is over %s, but %s is a column of %s. An expression cannot mix tables in this form of fact. Write the fact as a `query`, where it can."
              .formatted(expression.text(), typedName, name, owner.get().name()));
    }
    if (column == null) {
      List<String> known = table.columns().stream().map(SourceColumn::name).toList();
      String otherwise = "An expression can use only these: " + String.join(", ", known) + ".";
      return refuse(
          "%s has no column %s. %s"
              .formatted(typedName, name, Names.didYouMean(name, known, otherwise)));
    }
    if (column.isLegacyLargeObject()) {
      return refuse(
          "CDC does not record the old value of %s, whose type is %s. Change it to a (max) type. %s"
              .formatted(name, column.type(), SourceColumn.ALTER_WITHOUT_CDC));
    }
    used.add(column);
    return true;
  }

  private void requireOneInstanceWithAllColumns() {
    if (!table.instances().isEmpty() && table.instancesWith(used).isEmpty()) {
      CaptureInstance newest = table.instances().get(0);
      refuse(
          ErrorCode.CAPTURE_MISSING,
          ("the capture instance %s does not capture %s. `tidemark enable` prints the SQL that"
               + " gives %s a second instance that does. A fact that was loaded before then needs"
               + " `tidemark resync`.")
              .formatted(
                  newest.name(),
                  used.stream()
                      .filter(column -> newest.find(column).isEmpty())
                      .map(SourceColumn::name)
                      .collect(joining(", ")),
                  typedName));
    }
  }

  private List<UsedColumn> usedColumns() throws SQLException {
    List<UsedColumn> columns = new ArrayList<>();
    for (SourceColumn column : used) {
      columns.add(
          new UsedColumn(
              column.name(), typeOf(sql, table, column), column.nullable(), column.isUnicode()));
    }
    return columns;
  }

  /** A float or a binary, which only an expression can use, counts as unbounded text. */
  public static ValueType typeOf(Sql sql, SourceTable table, SourceColumn column)
      throws SQLException {
    return sql.describe(
        "SELECT %s FROM %s WHERE 1 = 0"
            .formatted(sql.dialect().quote(column.name()), sql.dialect().quote(table.name())),
        result -> Values.typeOf(result.getMetaData(), 1).orElse(ValueType.text(0)));
  }

  private String quotedTable() {
    return sql.dialect().quote(table.name());
  }

  private boolean refuse(String message) {
    return refuse(ErrorCode.BAD_PIPELINE, message);
  }

  private boolean refuse(ErrorCode code, String message) {
    findings.problem(code, fact + ": " + message);
    failed = true;
    return false;
  }
}
