package io.tidemark.config;

import io.tidemark.model.TableName;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one source feeds into the warehouse. A file has a feed for each of its sources. Each has its
 * own mark, lease, staging and hidden tables, and they share the fact tables. It travels in the job
 * graph.
 *
 * @param pipeline the name that the file gives it
 * @param sourceName its name among several sources, or null if the file lists none by name
 */
public record FeedConfig(
    String pipeline,
    @Nullable String sourceName,
    Position position,
    Endpoint source,
    Endpoint warehouse,
    TableName auditTable,
    TableName hwmTable,
    List<FactConfig> facts,
    List<ArchivedTable> archive,
    List<Assumed> assume,
    UpkeepConfig upkeep,
    Tuning tuning)
    implements Serializable {

  /**
   * Its place among the file's feeds, counted from 0. It spreads their scheduled verifies over
   * time, and the feeds over the source's tasks.
   */
  public record Position(int index, int count) implements Serializable {}

  /** The name by which Tidemark's own tables know it. */
  public String name() {
    return sourceName == null ? pipeline : pipeline + "/" + sourceName;
  }

  /**
   * Formats the source's name for a message, as in {@code label("%s: ")}. The result is empty if
   * the file has {@code source} and not {@code sources}.
   */
  public String label(String format) {
    return sourceName == null ? "" : format.formatted(sourceName);
  }

  /**
   * The fields that name the source in JSON output. There are none for a file with {@code source}.
   */
  public Map<String, String> tags() {
    return sourceName == null ? Map.of() : Map.of("source", sourceName);
  }

  public Optional<FactConfig> fact(TableName table) {
    return facts.stream().filter(fact -> fact.table().matches(table)).findFirst();
  }

  public List<TableName> archivedTables() {
    return archive.stream().map(ArchivedTable::table).toList();
  }

  public Assumed assumedOf(TableName table) {
    return assume.stream()
        .filter(each -> each.table().matches(table))
        .findFirst()
        .orElse(Assumed.nothingOf(table));
  }

  FeedConfig alone() {
    return new FeedConfig(
        pipeline,
        sourceName,
        new Position(0, 1),
        source,
        warehouse,
        auditTable,
        hwmTable,
        facts,
        archive,
        assume,
        upkeep,
        tuning);
  }
}
