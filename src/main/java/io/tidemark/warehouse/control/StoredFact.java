package io.tidemark.warehouse.control;

import static java.util.Objects.requireNonNull;

import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Closing;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.FactSettings;
import io.tidemark.ir.Meanings;
import io.tidemark.ir.Version;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.state.HiddenTable;
import io.tidemark.warehouse.state.StagingTable;
import io.tidemark.warehouse.state.WorkTables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A fact as the warehouse knows it.
 *
 * @param closing null unless it has a closed period
 * @param setAsideRows how many rows have been set aside; null if it has no {@code _AfterClose}
 * @param source whose rows these are, in a table that several share
 * @param past its earlier versions, oldest first
 */
public record StoredFact(
    int id,
    FactDefinition definition,
    State state,
    WorkTables workTables,
    FactSettings settings,
    @Nullable Closing closing,
    @Nullable Long setAsideRows,
    @Nullable String source,
    List<Past> past,
    Standing standing) {
  /**
   * An earlier version, and what has become of this source's rows of it.
   *
   * @param replaced the audit id of the rebuild that followed it; null until that is published
   * @param emptied the audit id since which it has no totals; null while it may have some
   */
  public record Past(Version version, @Nullable Long replaced, @Nullable Long emptied) {}

  /**
   * How far a fact has come.
   *
   * @param loaded the commit time of its first load
   * @param reached the time of the last mark that it has followed; null for a removed source
   * @param position the LSN of that mark
   * @param awaitsRebuild whether an edit has made it stand still
   * @param closes how often it has been closed
   */
  public record Standing(
      @Nullable Instant loaded,
      @Nullable Instant reached,
      Lsn position,
      boolean awaitsRebuild,
      int closes) {}

  public enum State {
    /** Not at the mark: new, edited, or left out of the pipeline file. The job loads it. */
    UNLOADED,
    /** Its rows differ from the source's, until a resync. */
    CHANGED,
    /** Exact at the mark. */
    LIVE
  }

  /**
   * Whether its staging tables can hold every single value of the other definition. Sums may still
   * overflow, which fails the publish.
   */
  public boolean canStage(FactDefinition other) {
    List<StagingTable> stagingTables = stagingTables();
    return other.inputs().size() == stagingTables.size()
        && IntStream.range(0, stagingTables.size())
            .allMatch(i -> stagingTables.get(i).layout().holds(other.inputs().get(i)));
  }

  /** Whether its staging tables are those that the definition would be given now. */
  public boolean hasLayoutsOf(FactDefinition other) {
    Map<Integer, StagingTable.Layout> layouts = new TreeMap<>();
    workTables.byNumber().forEach((number, table) -> layouts.put(number, table.layout()));
    return layouts.equals(StagingTable.Layout.ofAll(other));
  }

  public List<StagingTable> stagingTables() {
    return workTables.staging();
  }

  public Map<Integer, HiddenTable> hiddenTables() {
    return workTables.hidden();
  }

  public Version newest() {
    return Version.newest(settings.version(), definition, settings.lateMeasures());
  }

  /** The earlier versions that may still have totals: closed ones, or all until the rebuild. */
  public List<Past> held() {
    return past.stream().filter(each -> each.emptied() == null).toList();
  }

  /** The earlier versions that its next rebuild replaces. */
  public List<Version> waiting() {
    return past.stream().filter(each -> each.replaced() == null).map(Past::version).toList();
  }

  /**
   * Fails if the bound adds a dimension that an earlier version with closed keys lacks, or computes
   * otherwise.
   */
  public void requireEveryVersionHas(ClosedKeys keys) {
    int known = closing == null ? keys.limits().size() : closing.bound().size();
    for (ClosedKeys.Limit added : keys.limits().stream().skip(known).toList()) {
      for (Past each : held()) {
        FactDefinition old = each.version().asStored();
        if (old.groupingDimensions().stream()
            .filter(field -> field.name().equalsIgnoreCase(added.dimension().name()))
            .map(
                field ->
                    new Meanings(each.version().definition())
                        .ofDimension(old.dimensions().indexOf(field)))
            .noneMatch(new Meanings(definition).ofDimension(added.index())::equals)) {
          throw new TidemarkException(
              ErrorCode.BAD_PIPELINE,
              "The closed keys of %s have kept a definition without today's %s. Nothing was changed. Close it by %s alone."
                  .formatted(
                      table(), added.dimension().name(), requireNonNull(closing).dimensions()));
        }
      }
    }
  }

  /**
   * A name for the fact that differs from the same fact's in another warehouse, but stays the same
   * in a backup of this one.
   */
  public String identityIn(String pipeline) {
    return "%s %s %s".formatted(pipeline, table(), standing.loaded()).toLowerCase(Locale.ROOT);
  }

  StoredFact withPast(List<Past> versions) {
    return new StoredFact(
        id,
        definition,
        state,
        workTables,
        settings,
        closing,
        setAsideRows,
        source,
        versions,
        standing);
  }

  public StoredFact withSettings(FactSettings other) {
    return new StoredFact(
        id, definition, state, workTables, other, closing, setAsideRows, source, past, standing);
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
    if (definition.plan().hasKey()) {
      copies.add(historyOf(table()));
    }
    return copies;
  }

  public static TableName afterCloseOf(TableName fact) {
    return fact.withSuffix("_AfterClose");
  }

  public static TableName totalsOf(TableName fact) {
    return fact.withSuffix("_Totals");
  }

  public static TableName historyOf(TableName fact) {
    return fact.withSuffix("_History");
  }

  public TableName table() {
    return definition.table();
  }
}
