package io.tidemark.cli;

import io.tidemark.config.FactConfig;
import io.tidemark.config.FeedConfig;
import io.tidemark.model.TableName;
import io.tidemark.sql.Names;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the fact that {@code --fact} names, with or without its schema and quotes. */
final class FactNames {
  static final String IN_FILE = "The pipeline file";

  private FactNames() {}

  /**
   * The facts that the name can mean. Fails if there is none, in a message that starts with {@code
   * where}.
   */
  static List<TableName> matching(String fact, List<TableName> all, String where) {
    List<TableName> named = asInSql(fact, all);
    if (named.isEmpty()) {
      // Also accepts the name as messages print it, without quotes.
      named =
          all.stream()
              .filter(
                  table ->
                      fact.equalsIgnoreCase(table.toString())
                          || fact.equalsIgnoreCase(table.name()))
              .toList();
    }
    if (named.isEmpty()) {
      throw Errors.usage("%s has no fact %s. Choose one of %s.".formatted(where, fact, all));
    }
    return named;
  }

  private static List<TableName> asInSql(String fact, List<TableName> all) {
    List<String> parts;
    try {
      parts = Names.parts(fact);
    } catch (IllegalArgumentException unbalanced) {
      return List.of();
    }
    return all.stream()
        .filter(
            table ->
                switch (parts.size()) {
                  case 1 -> table.name().equalsIgnoreCase(parts.get(0));
                  case 2 -> table.matches(new TableName(parts.get(0), parts.get(1)));
                  default -> false;
                })
        .toList();
  }

  /** The name that {@code --dimension} gives, with or without its quotes. */
  static String dimension(String typed) {
    return typed.matches(Names.QUOTED) ? Names.parts(typed).get(0) : typed;
  }

  /** Several, with commas between them. A name that has a comma needs its quotes. */
  static List<String> dimensions(String typed) {
    return Pattern.compile("(?:" + Names.QUOTED + "|[^,])+")
        .matcher(typed)
        .results()
        .map(name -> dimension(name.group().strip()))
        .collect(
            Collectors.collectingAndThen(
                Collectors.toList(), all -> all.isEmpty() ? List.of(typed) : all));
  }

  static TableName one(String fact, List<TableName> all, String where) {
    List<TableName> named = matching(fact, all, where);
    if (named.size() > 1) {
      throw Errors.usage("%s could be any of %s. Add its schema.".formatted(fact, named));
    }
    return named.get(0);
  }

  static TableName inFile(String fact, FeedConfig config) {
    return one(fact, config.facts().stream().map(FactConfig::table).toList(), IN_FILE);
  }
}
