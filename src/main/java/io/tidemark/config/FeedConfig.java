package io.tidemark.config;

import io.tidemark.model.TableName;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline file, checked as far as it can be without a database. It travels in the job graph.
 *
 * <p>With {@code sources} it is the pipeline of one of them, at first the first.
 *
 * @param name of its feed, by which Tidemark's own tables know it. Without {@code sources} that is
 *     the pipeline's
 */
public record FeedConfig(
    String name,
    Endpoint source,
    Endpoint warehouse,
    TableName auditTable,
    TableName hwmTable,
    List<FactConfig> facts,
    List<ArchivedTable> archive,
    List<Assumed> assume,
    UpkeepConfig upkeep,
    Tuning tuning,
    @Nullable Sources sources)
    implements Serializable {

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

  /** The file's {@code name}. */
  public String pipeline() {
    return sources == null ? name : sources.pipeline();
  }

  /** Null for a file with {@code source}. */
  public @Nullable String sourceName() {
    return sources == null ? null : sources.own();
  }

  /** One for each source, in the file's order. */
  public List<FeedConfig> perSource() {
    return sources == null
        ? List.of(this)
        : sources.all().stream().map(each -> of(each, sources.all())).toList();
  }

  /** As if the file listed no other source. */
  public FeedConfig alone() {
    if (sources == null) {
      return this;
    }
    Sources.Named own = new Sources.Named(sources.own(), source);
    return of(own, List.of(own));
  }

  /** As the file was when it had this source under {@code source}. */
  public FeedConfig asOnlySource() {
    return with(pipeline(), source, null);
  }

  private FeedConfig of(Sources.Named own, List<Sources.Named> all) {
    Sources chosen = new Sources(pipeline(), own.name(), all);
    return with(chosen.feedOf(own.name()), own.endpoint(), chosen);
  }

  private FeedConfig with(String feed, Endpoint endpoint, @Nullable Sources among) {
    return new FeedConfig(
        feed,
        endpoint,
        warehouse,
        auditTable,
        hwmTable,
        facts,
        archive,
        assume,
        upkeep,
        tuning,
        among);
  }
}
