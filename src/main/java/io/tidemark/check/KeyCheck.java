package io.tidemark.check;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.FactConfig;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.Printable;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.DeclaredKeys;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.plan.PlannedFact;
import io.tidemark.source.plan.Planner;
import io.tidemark.sql.Names;
import io.tidemark.sql.Parser;
import io.tidemark.sql.QueryText;
import io.tidemark.sql.Syntax;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finds out whether a fact's key can be NULL or repeat. */
record KeyCheck(Sql sql, Findings findings) {
  private static final int MOST_SHOWN = 10;

  /**
   * Judges by the catalog. That works only if the key is plain columns of one table, and the query
   * has no filter.
   */
  void inCatalog(PlannedFact fact) throws SQLException {
    FactDefinition definition = fact.definition();
    InputQuery input = fact.inputs().get(0);
    if (fact.inputs().size() > 1 || definition.joins() || !input.definition().where().isEmpty()) {
      return;
    }
    SourceTable table = input.table();
    List<SourceColumn> columns = new ArrayList<>();
    for (Field key : definition.plan().key()) {
      Syntax value =
          Parser.expression(
              input.definition().keys().get(definition.dimensions().indexOf(key)).expression());
      if (value.is(Syntax.Kind.NAME)) {
        table.column(value.text()).ifPresent(columns::add);
      }
    }
    for (SourceColumn column : columns) {
      if (column.nullable()) {
        findings.problem(
            ErrorCode.BAD_KEY,
            "%s: its key has %s, which allows NULL. Add `WHERE %s IS NOT NULL` to the query, or choose another key."
                .formatted(definition.table(), column.name(), Names.inSql(column.name())));
      }
    }
    if (columns.size() == definition.plan().key().size() && isMeantToRepeat(table, columns)) {
      findings.problem(
          ErrorCode.BAD_KEY,
          "%s: its key is only a part of the primary key of %s, or refers to another table, and no unique index has it. Choose a key that is unique, or add such an index."
              .formatted(definition.table(), table.name()));
    }
  }

  private boolean isMeantToRepeat(SourceTable table, List<SourceColumn> key) throws SQLException {
    DeclaredKeys declared = DeclaredKeys.of(sql, table);
    List<Integer> ids = key.stream().map(SourceColumn::id).toList();
    boolean ofMany =
        declared.primary().containsAll(ids) || key.stream().allMatch(declared::isForeign);
    return ofMany && DeclaredKeys.unique(sql, table).stream().noneMatch(ids::containsAll);
  }

  /** Judges by the query's rows, and lists the offending keys. */
  void inRows(Planner planner, FactConfig fact) throws SQLException {
    List<String> key = fact.options().key().stream().map(Names::inSql).toList();
    TableName view = fact.table().withSuffix("_Current");
    String text =
        "SELECT %1$s, COUNT_BIG(*) AS Tidemark_Rows FROM %2$s.%3$s GROUP BY %1$s HAVING COUNT_BIG(*) > 1 OR %4$s"
            .formatted(
                String.join(", ", key),
                Names.inSql(view.schema()),
                Names.inSql(view.name()),
                key.stream().map(name -> name + " IS NULL").collect(joining(" OR ")));
    Map<TableName, QueryText> named = new HashMap<>(fact.query().facts());
    named.put(view, fact.query());
    QueryText query =
        new QueryText(text, "The check of the key")
            .in(fact.query().parse().session())
            .naming(named);

    List<String> bad = new ArrayList<>();
    long[] count = {0};
    planner
        .ownQuery(fact.table(), query)
        .run(
            sql,
            row -> {
              if (++count[0] <= MOST_SHOWN) {
                List<String> values = new ArrayList<>();
                for (String name : key) {
                  values.add(
                      name
                          + " = "
                          + Objects.requireNonNullElse(row.getString(values.size() + 1), "NULL"));
                }
                bad.add(
                    "%s rows have %s"
                        .formatted(row.getLong(key.size() + 1), String.join(", ", values)));
              }
            });
    if (bad.isEmpty()) {
      findings.ok("No key of %s is NULL or repeats in the source.".formatted(fact.table()));
    } else {
      findings.problem(
          ErrorCode.BAD_KEY,
          "%s: %s of its keys are NULL or repeat:\n  %s"
              .formatted(
                  fact.table(),
                  count[0],
                  bad.stream().map(Printable::of).collect(joining("\n  "))));
    }
  }
}
