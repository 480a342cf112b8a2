package io.tidemark.source.plan;

import io.tidemark.compile.SourceTypes;
import io.tidemark.ir.Expr;
import io.tidemark.jdbc.Faults;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.ValueType;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.sql.Expression;
import io.tidemark.sql.Refused;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Writes expressions as the source's SQL. CDC records a computed column as NULL, so its formula
 * stands in.
 */
final class SourceExpressions implements SourceTypes {
  private final Sql sql;
  private final Map<List<Integer>, Expression> formulas = new HashMap<>();

  SourceExpressions(Sql sql) {
    this.sql = sql;
  }

  /** As it was typed, but for the spelling of its columns. */
  String asTyped(SourceTable table, Expression expression) {
    return "("
        + withFormulas(table, expression)
            .sql(name -> sql.dialect().quote(table.column(name).orElseThrow().name()))
        + ")";
  }

  /** With T-SQL's meaning on any source. */
  String translated(SourceTable table, Expr tree) {
    return "("
        + sql.dialect()
            .writer(column -> asTyped(table, Expression.column(column.text())))
            .write(tree)
        + ")";
  }

  /** Throws IllegalArgumentException if a formula cannot be seen or used. */
  Expression withFormulas(SourceTable table, Expression expression) {
    if (expression.names().stream()
        .flatMap(name -> table.column(name).stream())
        .noneMatch(SourceColumn::computed)) {
      return expression;
    }
    return new Expression(
        expression.sql(
            name ->
                table
                    .column(name)
                    .filter(SourceColumn::computed)
                    .map(
                        column ->
                            "("
                                + formulas
                                    .computeIfAbsent(
                                        List.of(table.objectId(), column.id()),
                                        any -> formula(table, column))
                                    .text()
                                + ")")
                    .orElse(Expression.column(name).text())));
  }

  private Expression formula(SourceTable table, SourceColumn column) {
    String because = column.name() + " is a computed column, which CDC records as NULL, and ";
    String formula =
        sql.unchecked(same -> new Catalog(same).formula(table.objectId(), column))
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        because
                            + "this login may not see its formula. Grant it VIEW DEFINITION on "
                            + table.name()
                            + ", as `tidemark enable` does, or write the formula in its place."));
    try {
      return new Expression(formula);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          because + "its formula " + formula + " cannot stand in. " + e.getMessage(), e);
    }
  }

  @Override
  public ValueType of(SourceTable table, SourceColumn column) {
    return sql.unchecked(same -> InputResolver.typeOf(same, table, column));
  }

  @Override
  public Optional<ValueType> of(SourceTable table, Expr value) {
    // A computed column has its formula's type, so the formula is not needed here.
    String query =
        "SELECT %s AS v FROM %s WHERE 1 = 0"
            .formatted(
                sql.dialect().writer(column -> sql.dialect().quote(column.text())).write(value),
                sql.dialect().quote(table.name()));
    return sql.unchecked(
        same -> {
          try {
            return same.describe(query, result -> Values.typeOf(result.getMetaData(), 1));
          } catch (SQLException e) {
            if (Faults.isTransient(e)) {
              throw e;
            }
            throw new Refused(
                value.at(),
                "The source cannot evaluate this on "
                    + table.typedName()
                    + ": "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
          }
        });
  }
}
