package io.tidemark.check;

import static java.util.Objects.requireNonNull;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.DefinitionChanges;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.SchemaAgreement;
import io.tidemark.model.Capture;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.warehouse.control.FeedTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds what only shows across a pipeline's sources: a database that is listed twice, and schemas
 * that differ.
 */
public final class CrossSourceCheck {
  private final Map<String, List<Capture>> instances = new LinkedHashMap<>();
  private final Map<TableName, List<Map.Entry<String, FactDefinition>>> definitions =
      new LinkedHashMap<>();

  /** Takes what one source's catalog has shown. */
  public void add(FeedConfig config, List<FactDefinition> facts, List<SourceTable> tables) {
    String source = config.label("%s");
    instances.put(source, instancesOf(tables));
    for (FactDefinition fact : facts) {
      definitions
          .computeIfAbsent(fact.table(), any -> new ArrayList<>())
          .add(Map.entry(source, fact));
    }
  }

  public static List<Capture> instancesOf(List<SourceTable> tables) {
    return tables.stream()
        .flatMap(table -> table.instances().stream())
        .map(CaptureInstance::identity)
        .toList();
  }

  public Findings findings() {
    Findings findings = new Findings();
    List<String> earlier = new ArrayList<>();
    instances.forEach(
        (source, own) -> {
          for (String other : earlier) {
            requireNonNull(instances.get(other)).stream()
                .filter(instance -> own.stream().anyMatch(instance::isSameInstance))
                .findFirst()
                .map(shared -> FeedTable.sameDatabase(source, other, shared))
                .ifPresent(error -> findings.problem(error.code(), error.detail()));
          }
          earlier.add(source);
        });
    definitions.values().forEach(bySource -> compare(bySource, findings));
    return findings;
  }

  private static void compare(List<Map.Entry<String, FactDefinition>> bySource, Findings findings) {
    if (findings.attemptFor(() -> SchemaAgreement.widest(bySource)).isEmpty()) {
      return;
    }
    Map.Entry<String, FactDefinition> usual =
        Collections.max(
            bySource,
            Comparator.comparing(
                one ->
                    bySource.stream()
                        .filter(other -> difference(one.getValue(), other.getValue()).isEmpty())
                        .count()));
    TableName table = usual.getValue().table();
    List<String> differing = new ArrayList<>();
    for (Map.Entry<String, FactDefinition> other : bySource) {
      difference(usual.getValue(), other.getValue())
          .ifPresent(how -> differing.add(other.getKey() + " " + how));
    }
    if (differing.isEmpty()) {
      findings.ok(
          "%s has one schema in the %s sources that could be compared."
              .formatted(table, bySource.size()));
    } else {
      findings.warning(
          "The schema of %s differs from that of %s, and its table gets the wider types:\n  %s"
              .formatted(table, usual.getKey(), String.join("\n  ", differing)));
    }
  }

  /** It compares in both directions, because {@link DefinitionChanges} reports only a narrowing. */
  private static Optional<String> difference(FactDefinition usual, FactDefinition other) {
    DefinitionChanges narrowed = DefinitionChanges.ofMeaning(usual, other);
    DefinitionChanges widened = DefinitionChanges.ofMeaning(other, usual);
    if (!narrowed.isEmpty()) {
      return Optional.of("is narrower. From the usual to it: " + narrowed.summary());
    }
    return widened.isEmpty()
        ? Optional.empty()
        : Optional.of("is wider. From it to the usual: " + widened.summary());
  }
}
