package io.tidemark.source.plan;

import io.tidemark.compile.PushedInput;
import io.tidemark.compile.QueryCompiler;
import io.tidemark.compile.QueryCompiler.Compiled;
import io.tidemark.config.FactConfig;
import io.tidemark.config.FactConfig.Entry;
import io.tidemark.ir.Expr;
import io.tidemark.ir.FactDefinition;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.sql.Expression;
import io.tidemark.sql.Names;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Select;
import io.tidemark.tsql.TsqlWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plans a fact that is a query: compiles it, and resolves each input as one of any other fact. */
record QueryPlanner(Sql sql, Dialect warehouse, FactConfig.Query fact, Findings findings) {
  /** Empty if there was a problem. Takes every table that the query names. */
  Optional<PlannedFact> plan(List<Select> union, Map<TableName, SourceTable> tables)
      throws SQLException {
    try {
      return compile(union, tables);
    } catch (Refused e) {
      findings.problem(
          ErrorCode.BAD_PIPELINE,
          fact.table() + ": " + fact.query().explain(e.at(), String.valueOf(e.getMessage())));
      return Optional.empty();
    }
  }

  /** The same, but it throws {@link Refused}. */
  Optional<PlannedFact> compile(List<Select> union, Map<TableName, SourceTable> tables)
      throws SQLException {
    Compiled compiled = QueryCompiler.compile(union, tables, new SourceExpressions(sql), warehouse);
    List<InputQuery> inputs = new ArrayList<>();
    for (PushedInput input : compiled.inputs()) {
      resolve(input).ifPresent(inputs::add);
    }
    FactDefinition definition =
        new FactDefinition(
            fact.table(), inputs.stream().map(InputQuery::definition).toList(), compiled.plan());
    return findings.hasProblems()
        ? Optional.empty()
        : Optional.of(new PlannedFact(definition, inputs));
  }

  private Optional<InputQuery> resolve(PushedInput input) throws SQLException {
    Map<Expression, Expr> trees = new HashMap<>();
    InputResolver.Request request =
        new InputResolver.Request(
            List.of(),
            entries(input.keys(), trees),
            entries(input.measures(), trees),
            input.where().map(where -> expression(where, trees)).orElse(null),
            trees);
    return new InputResolver(
            sql, input.table(), input.table().typedName(), List.of(), fact.table(), findings)
        .resolve(request, warehouse);
  }

  /** An entry is named after its column, or else by its T-SQL, for messages to quote. */
  private static List<Entry> entries(List<Expr> values, Map<Expression, Expr> trees) {
    return values.stream()
        .map(
            value -> {
              Expression expression = expression(value, trees);
              return new Entry(
                  value.is(Expr.Op.COLUMN) ? value.text() : expression.text(), expression);
            })
        .toList();
  }

  /** As T-SQL. That is what the warehouse stores, and it is checked as an entry's expression is. */
  private static Expression expression(Expr tree, Map<Expression, Expr> trees) {
    try {
      Expression expression =
          new Expression(new TsqlWriter(column -> Names.bracket(column.text())).write(tree));
      trees.put(expression, tree);
      return expression;
    } catch (IllegalArgumentException e) {
      throw new Refused(tree.at(), String.valueOf(e.getMessage()));
    }
  }
}
