package io.tidemark.ir;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Checks that several sources give a fact types that are close enough to share one table. */
public final class SchemaAgreement {
  private SchemaAgreement() {}

  /**
   * The definition whose types hold those of every source. If there is none, it fails and names the
   * sources that differ from the majority.
   *
   * @param bySource each source's name and definition
   */
  public static FactDefinition widest(List<Map.Entry<String, FactDefinition>> bySource) {
    Map.Entry<String, FactDefinition> best =
        Collections.min(
            bySource, Comparator.comparing(each -> misfits(each.getValue(), bySource).size()));
    List<String> misfits = misfits(best.getValue(), bySource);
    if (!misfits.isEmpty()
        && bySource.stream().map(each -> each.getValue().identity().zone()).distinct().count()
            > 1) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "%s reads the clock, and its sources are in different time zones. Use GETUTCDATE()."
              .formatted(best.getValue().table()));
    } else if (!misfits.isEmpty()) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "The sources of %s differ in their schema. From these to %s:\n  %s\nAlter the columns, or cast them to one type in the pipeline file."
              .formatted(best.getValue().table(), best.getKey(), String.join("\n  ", misfits)));
    }
    return best.getValue();
  }

  /** A line for each source whose rows would not fit a table with this definition. */
  public static List<String> misfits(
      FactDefinition wide, List<Map.Entry<String, FactDefinition>> bySource) {
    List<String> misfits = new ArrayList<>();
    for (Map.Entry<String, FactDefinition> other : bySource) {
      DefinitionChanges changes = DefinitionChanges.ofMeaning(other.getValue(), wide);
      if (!changes.isEmpty()) {
        misfits.add(other.getKey() + ": " + changes.summary());
      }
    }
    return misfits;
  }
}
