package io.tidemark.warehouse.install;

import io.tidemark.model.DefinitionChanges;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.FactDefinition;
import io.tidemark.model.SchemaAgreement;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.StoredFact;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One fact across a pipeline's chains, which share its tables and views. */
record SharedFact(TableName table, List<ChainSetup> chains) {
  /**
   * The definition that holds the values of every source, also of one whose rows merely stay.
   *
   * @param partly whether an edit may leave sources out, since the script will not be run
   */
  FactDefinition widest(boolean partly) {
    List<ChainSetup> bound =
        chains.stream().filter(chain -> chain.planned(table).isPresent()).toList();
    Map<ChainSetup, FactDefinition> all = new LinkedHashMap<>();
    bound.forEach(chain -> all.put(chain, chain.planned(table).orElseThrow()));
    FactDefinition first = bound.get(0).planned(table).orElseThrow();
    for (ChainSetup chain : chains) {
      StoredFact stored = chain.stored(table).orElse(null);
      if (stored == null || bound.contains(chain)) {
        continue;
      }
      if (holds(first, stored.definition()) || holds(stored.definition(), first)) {
        all.put(chain, stored.definition());
      } else if (!partly && chain.isListed()) {
        throw new TidemarkException(
            ErrorCode.DEFINITION_CHANGED,
            "%s differs from what the source %s has: %s. Nothing was changed. An edit is for all sources, so leave --source out."
                .formatted(table, chain.source(), differences(stored.definition(), first)));
      }
    }
    return SchemaAgreement.widest(
        all.entrySet().stream()
            .map(each -> Map.entry(each.getKey().source(), each.getValue()))
            .toList());
  }

  private static boolean holds(FactDefinition wide, FactDefinition narrow) {
    return DefinitionChanges.between(narrow, wide).isEmpty();
  }

  private static String differences(FactDefinition one, FactDefinition other) {
    return DefinitionChanges.between(one, other).summary();
  }

  /**
   * What each source stores of it, first the definition that the shared tables were last set up
   * for. A source that was out of the file may have an older one, and any may have narrower types.
   */
  List<StoredFact> stored() {
    List<StoredFact> all =
        chains.stream()
            .sorted(Comparator.comparing(ChainSetup::wasRemoved))
            .flatMap(chain -> chain.stored(table).stream())
            .toList();
    return all.stream()
        .sorted(
            Comparator.comparing(
                one ->
                    holds(one.definition(), all.get(0).definition())
                        ? -all.stream()
                            .filter(other -> holds(one.definition(), other.definition()))
                            .count()
                        : 0))
        .toList();
  }

  void warnOfOpenSources(Script script) {
    if (chains.stream()
        .flatMap(chain -> chain.stored(table).stream())
        .anyMatch(stored -> stored.closing() != null)) {
      chains.stream()
          .filter(chain -> chain.planned(table).isPresent() && chain.stored(table).isEmpty())
          .forEach(
              chain ->
                  script.warn(
                      "%s is closed for other sources, and not for %s. After its load, run `tidemark close --source %2$s` before you purge it."
                          .formatted(table, chain.source())));
    }
  }
}
