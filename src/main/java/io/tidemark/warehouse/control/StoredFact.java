package io.tidemark.warehouse.control;

import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Closing;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.FactSettings;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.state.HiddenTable;
import io.tidemark.warehouse.state.StagingTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A fact as the warehouse knows it.
 *
 * @param closing null unless it has a closed period
 * @param setAsideRows how many publishes have set aside; null if it has no {@code _AfterClose}
 * @param source whose rows these are, in a table that several share
 */
public record StoredFact(
    int id,
    FactDefinition definition,
    State state,
    List<StagingTable> stagingTables,
    FactSettings settings,
    @Nullable Closing closing,
    @Nullable Long setAsideRows,
    @Nullable String source) {

  public enum State {
    /** Not at the mark: new, edited, or left out of the pipeline file. The job loads it. */
    UNLOADED,
    /** Its rows differ from the source's, until a resync. */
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

  /** The hidden table of each input that has one, by the input's number. */
  public Map<Integer, HiddenTable> hiddenTables() {
    Map<Integer, HiddenTable> tables = new TreeMap<>();
    for (StagingTable staging : stagingTables) {
      staging.hidden().ifPresent(table -> tables.put(stagingTables.indexOf(staging), table));
    }
    return tables;
  }

  /** Empty unless it has a closed period. */
  public Optional<ClosedKeys> closedKeys() {
    return Optional.ofNullable(closing).map(closed -> closed.keysIn(definition));
  }

  public boolean hasAfterClose() {
    return setAsideRows != null;
  }

  /** The other tables that have its columns and its values. */
  public List<TableName> copies() {
    List<TableName> copies = new ArrayList<>();
    if (hasAfterClose()) {
      copies.add(afterCloseOf(table()));
    }
    if (settings.totalsTable()) {
      copies.add(totalsOf(table()));
    }
    return copies;
  }

  public static TableName afterCloseOf(TableName fact) {
    return fact.withSuffix("_AfterClose");
  }

  public static TableName totalsOf(TableName fact) {
    return fact.withSuffix("_Totals");
  }

  public TableName table() {
    return definition.table();
  }
}
