package io.tidemark.source.cdc;

import io.tidemark.model.Capture;
import io.tidemark.model.TableName;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.FollowedTable;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A source table as the catalog had it at one moment.
 *
 * @param name as the catalog spells it
 * @param typedName as the pipeline file spells it. This stays the same if the table is renamed.
 * @param instances newest first
 * @param unreadable further instances, whose change tables the login may not read. If it may read
 *     none, all are among {@code instances}, so that a read says which right it lacks.
 */
public record SourceTable(
    int objectId,
    TableName name,
    TableName typedName,
    List<SourceColumn> columns,
    List<CaptureInstance> instances,
    List<CaptureInstance> unreadable,
    BlindSpots blindSpots) {

  /** As it is declared, apart from CDC. */
  public SourceTable(int objectId, TableName name, List<SourceColumn> columns) {
    this(objectId, name, name, columns, List.of(), List.of(), BlindSpots.NONE);
  }

  /** Prefers the exact spelling, since a case-sensitive database can have both. */
  public Optional<SourceColumn> column(String typed) {
    return columns.stream()
        .filter(column -> column.name().equalsIgnoreCase(typed))
        .max(Comparator.comparing(column -> column.name().equals(typed)));
  }

  /** As the protocol sees it, with some of its instances. */
  public FollowedTable followedThrough(List<CaptureInstance> bestFirst) {
    return new FollowedTable(
        objectId, typedName, bestFirst.stream().map(CaptureInstance::identity).toList());
  }

  /**
   * This table's instance among those chosen for a read. They may have been chosen from an older
   * catalog, so it can be gone.
   */
  public CaptureInstance instanceAmong(List<Capture> chosen) {
    return instances.stream()
        .filter(instance -> chosen.stream().anyMatch(instance.identity()::isSameInstance))
        .findFirst()
        .orElseThrow(() -> new TransientFault("A capture instance of " + name + " went away"));
  }

  /** The instances that have these columns, best first: one with a row key, and then the newer. */
  public List<CaptureInstance> instancesWith(Collection<SourceColumn> needed) {
    return instances.stream()
        .filter(instance -> instance.captures(needed))
        .sorted(Comparator.comparing(instance -> instance.rowKey().isEmpty()))
        .toList();
  }

  /**
   * The instances to read whole rows through, best first. A newer one is preferred only if it has
   * every column that the oldest has.
   */
  public List<CaptureInstance> instancesForRows() {
    return instances.isEmpty()
        ? List.of()
        : instancesPreferring(instances.get(instances.size() - 1).capturedOf(this));
  }

  /** All its instances, and first those that have these columns. */
  public List<CaptureInstance> instancesPreferring(Collection<SourceColumn> wanted) {
    return Stream.concat(instancesWith(wanted).stream(), instances.stream()).distinct().toList();
  }

  /** A problem if masks hide one of these columns or a key, by which a load finds changed rows. */
  public Optional<String> maskProblem(Collection<SourceColumn> used) {
    List<String> masked =
        columns.stream()
            .filter(column -> column.masked() && (used.contains(column) || isKey(column)))
            .map(SourceColumn::name)
            .toList();
    return masked.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "This login would read masks for the values of %s in %s. Grant it UNMASK, or drop the masks."
                .formatted(String.join(", ", masked), name));
  }

  public boolean isKey(SourceColumn column) {
    return instances.stream().anyMatch(each -> each.rowKey().contains(column.name()));
  }

  /** The stored columns that no capture instance has. SQL Server does not mention them. */
  public List<String> uncapturedColumns() {
    return columns.stream()
        .filter(column -> !column.computed())
        .filter(column -> instances.stream().noneMatch(each -> each.find(column).isPresent()))
        .map(SourceColumn::name)
        .toList();
  }
}
