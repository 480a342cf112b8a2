package io.tidemark.plan;

import io.tidemark.cdc.InputQuery;
import io.tidemark.model.FactDefinition;
import java.util.List;

/** A fact of the pipeline file, bound to the source as it is now. */
public record PlannedFact(FactDefinition definition, List<InputQuery> inputs) {}
