package io.tidemark.source.plan;

import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.Identity;
import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.UnversionedForm;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.sql.Canonical;
import io.tidemark.sql.Printer;
import io.tidemark.sql.Refused;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Formats 1 and 2 did not store a query's text. For a {@code from} fact, this works it out from the
 * stored plan, so that it can be compared with today's text.
 */
record RecoveredText(CatalogSchema schema) {
  /** The definition with a text in its identity, or unchanged if none can be recovered. */
  FactDefinition addTo(FactDefinition stored, Identity now) {
    if (stored.revision() != FactDefinition.UNTRANSLATED) {
      return stored;
    }
    try {
      FactDefinition listed = withComputedColumns(stored, now);
      String text = Printer.print(UnversionedForm.shorthandOf(listed).query().parse());
      // Those formats stored names in lower case, so letter case must not count.
      boolean same = Canonical.words(text).equals(Canonical.words(now.text()));
      return listed.identifiedAs(new Identity(same ? now.text() : text, Map.of(), false));
    } catch (Refused notTsql) {
      return stored;
    }
  }

  /** Those formats stored a computed column's formula, where a query has the column's name. */
  private FactDefinition withComputedColumns(FactDefinition stored, Identity now) {
    List<InputDefinition> inputs = new ArrayList<>();
    for (InputDefinition input : stored.inputs()) {
      InputDefinition respelled = input;
      for (SourceColumn column :
          schema.findIfThere(input.source()).map(SourceTable::columns).orElse(List.of())) {
        String formula = now.formula(input.source(), column.name()).orElse(null);
        if (formula != null) {
          respelled =
              respelled.respelled(text -> Canonical.withoutFormula(text, column.name(), formula));
        }
      }
      inputs.add(respelled);
    }
    return stored.withInputs(inputs);
  }
}
