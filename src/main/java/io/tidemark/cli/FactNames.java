package io.tidemark.cli;

import io.tidemark.config.FactConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.model.TableName;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds the fact that {@code --fact} names, with or without its schema and quotes. */
final class FactNames {
  static final String IN_FILE = "The pipeline file";

  private FactNames() {}

  /** Fails if there is none. {@code where} starts that sentence. */
  static List<TableName> matching(String fact, List<TableName> all, String where) {
    Set<String> typed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Collections.addAll(typed, fact, fact.replaceAll("[\\[\\]\"]", ""));
    List<TableName> named =
        all.stream()
            .filter(table -> typed.contains(table.toString()) || typed.contains(table.name()))
            .toList();
    if (named.isEmpty()) {
      throw Errors.usage("%s has no fact %s. Choose one of %s.".formatted(where, fact, all));
    }
    return named;
  }

  static TableName one(String fact, List<TableName> all, String where) {
    List<TableName> named = matching(fact, all, where);
    if (named.size() > 1) {
      throw Errors.usage("%s could be any of %s. Add its schema.".formatted(fact, named));
    }
    return named.get(0);
  }

  static TableName inFile(String fact, PipelineConfig config) {
    return one(fact, config.facts().stream().map(FactConfig::table).toList(), IN_FILE);
  }
}
