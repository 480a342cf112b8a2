package io.tidemark.warehouse.control;

import io.tidemark.model.FactDefinition;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.dialect.StagingTable;
import java.util.List;
import java.util.stream.IntStream;

/** A fact as the warehouse knows it. */
public record StoredFact(
    int id, FactDefinition definition, State state, List<StagingTable> stagingTables) {
  public enum State {
    /** Not at the mark: new, or left out of the pipeline file for a while. The job loads it. */
    UNLOADED,
    /** Its rows follow an older definition, until a resync. */
    CHANGED,
    /** Exact at the mark. */
    LIVE
  }

  /** Whether its staging tables hold each single value. A sum that overflows fails the publish. */
  public boolean canStage(FactDefinition other) {
    return other.inputs().size() == stagingTables.size()
        && IntStream.range(0, stagingTables.size())
            .allMatch(i -> stagingTables.get(i).layout().holds(other.inputs().get(i)));
  }

  /** Whether its staging tables are those that the definition would be given now. */
  public boolean hasLayoutsOf(FactDefinition other) {
    return StagingTable.Layout.of(other)
        .equals(stagingTables.stream().map(StagingTable::layout).toList());
  }

  /** Those of its staging tables that have a hidden table. */
  public List<StagingTable> hiddenTables() {
    return stagingTables.stream().filter(staging -> staging.layout().hashed()).toList();
  }

  public TableName table() {
    return definition.table();
  }
}
