package io.tidemark.source.plan;

import io.tidemark.ir.FactDefinition;
import io.tidemark.source.cdc.InputQuery;
import java.util.List;

/** A fact of the pipeline file, bound to the source as it is now. */
public record PlannedFact(FactDefinition definition, List<InputQuery> inputs) {
  static PlannedFact of(FactDefinition definition, List<InputQuery> inputs) {
    return new PlannedFact(
        definition.withInputs(inputs.stream().map(InputQuery::definition).toList()), inputs);
  }
}
