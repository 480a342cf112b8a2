package io.tidemark.source.read;

import io.tidemark.ir.FactDefinition;
import io.tidemark.model.Capture;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.plan.PlannedInput;
import java.util.List;

/** The part of the rule for purges that spans tables. */
final class Purges {
  private Purges() {}

  /**
   * The other tables whose inserts keep a transaction's deletes from being a purge of this input. A
   * row that moves to another table of a UNION ALL has not left the fact.
   */
  static List<CaptureInstance> othersOfUnion(
      FactDefinition fact, PlannedInput input, List<PlannedInput> inputs, List<Capture> through) {
    if (fact.plan().branches().size() == 1) {
      return List.of();
    }
    CaptureInstance own = input.table().instanceAmong(through);
    return inputs.stream()
        .filter(other -> other.fact() == input.fact())
        .map(other -> other.table().instanceAmong(through))
        .filter(other -> !other.equals(own))
        .distinct()
        .toList();
  }
}
