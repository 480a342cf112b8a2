package io.tidemark.warehouse.install;

import io.tidemark.config.Sources;
import io.tidemark.delta.FinishQuery;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.FactSettings;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Dialect;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.fact.FactTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The query behind a fact's views.
 *
 * @param table of the totals, if the fact has one
 * @param names of the columns that the definition asks for, as the warehouse has them
 * @param order the same, as the views have them
 */
record TotalsView(
    FactTable fact,
    FactSettings settings,
    @Nullable FactTable table,
    List<String> names,
    List<String> order) {

  static List<String> namesOf(FactTable fact, Script script, boolean bySource) {
    FactDefinition definition = fact.definition();
    return Stream.concat(
            definition.shownColumns().stream()
                .map(Field::name)
                .map(
                    name ->
                        definition.plan().finish() == null
                            ? fact.shape().nameOf(name)
                            : script.nameFor(name)),
            Sources.columns(bySource).stream().map(fact.shape()::nameOf))
        .toList();
  }

  /** The table that {@link #current} reads. */
  FactTable read() {
    return table == null ? fact : table;
  }

  String current() {
    return table == null ? query("1 = 1") : over(table.storedTotals(settings, plainTexts(table)));
  }

  /** Over the fact's rows that meet a condition on {@code f}. */
  String query(String condition) {
    return over(fact.totals(condition, settings, plainTexts(fact)));
  }

  /** The dimensions that the views show as they are stored: {@code p0..} for {@code k0..}. */
  private Map<String, String> plainTexts(FactTable from) {
    Map<String, String> texts = new LinkedHashMap<>();
    List<Field> dimensions = from.definition().dimensions();
    for (int i = 0; i < dimensions.size(); i++) {
      if (settings.plainText() && from.isText(dimensions.get(i))) {
        String column = from.shape().quoted(dimensions.get(i).name());
        texts.put("p" + i, WarehouseDialect.of(dialect()).plainText(column));
      }
    }
    return texts;
  }

  private String over(String totals) {
    return new FinishQuery(
            dialect(),
            fact.definition().plan(),
            settings::isLate,
            plainTexts(fact).keySet(),
            settings.bySource() ? FactTable.SOURCE : null,
            names,
            order)
        .over(totals);
  }

  private Dialect dialect() {
    return fact.shape().dialect();
  }
}
