package io.tidemark.warehouse.install;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.dialect.SetupDialect;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.publish.FactTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * What analysts read beside a fact table. These are dropped only when their columns change, since
 * grants and users' own views hang on them.
 */
record FactViews(Sql sql, Script script, TableName table) {
  private static final String CURRENT = "_Current";
  private static final String AS_OF = "_AsOf";
  private static final String AS_OF_AUDIT = "_AsOfAudit";

  /** Adds the changes to the table's columns too, as PostgreSQL alters none that a view uses. */
  void plan(FactTable fact, String pipeline, List<String> alterations, boolean retyped)
      throws SQLException {
    TotalsView totals = TotalsView.of(fact, script);
    Optional<TableShape> current = TableShape.find(sql, table.withSuffix(CURRENT));
    boolean dropped =
        current.isPresent()
            && (retyped
                || !alterations.isEmpty()
                || !current.get().columns().stream()
                    .map(TableShape.Column::name)
                    .toList()
                    .equals(totals.names()));
    if (dropped) {
      script.add("DROP FUNCTION IF EXISTS " + name(AS_OF));
      script.add("DROP FUNCTION IF EXISTS " + name(AS_OF_AUDIT));
      script.add("DROP VIEW " + name(CURRENT));
      script.note(
          "The columns of %s have changed, so %s, %s and %s are made anew. Grant rights on them again."
              .formatted(table, CURRENT, AS_OF, AS_OF_AUDIT));
    }
    script.addAll(alterations);

    SetupDialect setup = script.setup();
    SetupDialect.View view =
        new SetupDialect.View(
            name(CURRENT), totals.query("1 = 1"), fact.shape(), current.isPresent(), dropped);
    FactHistory history = new FactHistory(fact, totals, pipeline);
    String moment = script.withTypes("${moment}");
    script.addAll(setup.defineView(sql, view));
    script.addAll(setup.defineFunction(sql, view, name(AS_OF), "time", moment, history::asOf));
    script.addAll(
        setup.defineFunction(sql, view, name(AS_OF_AUDIT), "id", "bigint", history::asOfAudit));
  }

  private String name(String suffix) {
    return sql.dialect().quote(script.place(table.withSuffix(suffix)));
  }
}
