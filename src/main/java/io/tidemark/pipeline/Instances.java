package io.tidemark.pipeline;

import static java.util.Objects.requireNonNull;

import io.tidemark.cdc.CaptureInstance;
import io.tidemark.cdc.GapTest;
import io.tidemark.cdc.SourceTable;
import io.tidemark.model.Capture;
import java.util.List;
import java.util.Map;

/** The capture instance chosen for each source table, by the table's object id. */
public record Instances(Map<Integer, CaptureInstance> byTable) {
  public CaptureInstance of(SourceTable table) {
    return requireNonNull(byTable.get(table.objectId()));
  }

  public List<Capture> identities() {
    return byTable.values().stream().map(CaptureInstance::identity).toList();
  }

  public boolean pass(GapTest gap) {
    return byTable.values().stream().allMatch(gap::passes);
  }

  boolean cover(List<SourceTable> tables) {
    return tables.stream().allMatch(table -> byTable.containsKey(table.objectId()));
  }
}
