package io.tidemark.warehouse.install;

import io.tidemark.ir.DefinitionChanges;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.SchemaAgreement;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.StoredFact;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One fact across a pipeline's feeds, which share its tables and views. */
record SharedFact(TableName table, List<FeedRegistration> feeds) {
  /**
   * The definition whose types are wide enough for every source, including removed ones.
   *
   * @param partly whether an edit may leave sources out, since the script will not be run
   */
  FactDefinition widest(boolean partly) {
    List<FeedRegistration> bound =
        feeds.stream().filter(feed -> feed.planned(table).isPresent()).toList();
    Map<FeedRegistration, FactDefinition> all = new LinkedHashMap<>();
    bound.forEach(feed -> all.put(feed, feed.planned(table).orElseThrow()));
    FactDefinition first = bound.get(0).planned(table).orElseThrow();
    for (FeedRegistration feed : feeds) {
      StoredFact stored = feed.stored(table).orElse(null);
      if (stored == null || bound.contains(feed)) {
        continue;
      }
      if (holds(first, stored.definition()) || holds(stored.definition(), first)) {
        all.put(feed, stored.definition());
      } else if (!partly && feed.isListed()) {
        throw new TidemarkException(
            ErrorCode.DEFINITION_CHANGED,
            "%s differs from what the source %s has: %s. Nothing was changed. An edit is for all sources, so leave --source out."
                .formatted(table, feed.source(), differences(stored.definition(), first)));
      }
    }
    return SchemaAgreement.widest(
        all.entrySet().stream()
            .map(each -> Map.entry(each.getKey().source(), each.getValue()))
            .toList());
  }

  private static boolean holds(FactDefinition wide, FactDefinition narrow) {
    return DefinitionChanges.ofMeaning(narrow, wide).isEmpty();
  }

  private static String differences(FactDefinition one, FactDefinition other) {
    return DefinitionChanges.ofMeaning(one, other).summary();
  }

  /**
   * What each source stores of the fact. The first has the definition that the shared tables were
   * last set up for. A removed source may have an older one, and any source may have narrower
   * types.
   */
  List<StoredFact> stored() {
    List<StoredFact> all =
        feeds.stream()
            .sorted(Comparator.comparing(FeedRegistration::wasRemoved))
            .flatMap(feed -> feed.stored(table).stream())
            .toList();
    return all.stream()
        .filter(one -> holds(one.definition(), all.get(0).definition()))
        .max(Comparator.comparingLong(one -> countHeld(one, all)))
        .map(widest -> Stream.concat(Stream.of(widest), all.stream()).distinct().toList())
        .orElse(all);
  }

  private static long countHeld(StoredFact wide, List<StoredFact> all) {
    return all.stream().filter(other -> holds(wide.definition(), other.definition())).count();
  }

  void warnOfOpenSources(Script script) {
    if (feeds.stream()
        .flatMap(feed -> feed.stored(table).stream())
        .anyMatch(stored -> stored.closing() != null)) {
      feeds.stream()
          .filter(feed -> feed.planned(table).isPresent() && feed.stored(table).isEmpty())
          .forEach(
              feed ->
                  script.warn(
                      "%s is closed for other sources, and not for %s. After its load, run `tidemark close --source %2$s` before you purge it."
                          .formatted(table, feed.source())));
    }
  }
}
