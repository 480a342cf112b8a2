package io.tidemark.config;

import io.tidemark.sql.Names;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A fact's settings in the pipeline file, other than its table and its query.
 *
 * @param key the columns that tell its rows apart, or none
 * @param totalsTable whether it has {@code current: table}
 * @param renamed the new name of each renamed column, by its old name
 * @param dropped columns that were removed from the query, as opposed to renamed
 */
public record FactOptions(
    List<String> key, boolean totalsTable, Map<String, String> renamed, List<String> dropped)
    implements Serializable {
  public static final FactOptions NONE = new FactOptions(List.of(), false, Map.of(), List.of());

  static FactOptions read(Section fact) {
    return new FactOptions(
        fact.optional("key").map(FactOptions::key).orElse(List.of()),
        fact.parsed("current", FactOptions::isTable, false),
        fact.optional("renamed").map(FactOptions::renamed).orElse(Map.of()),
        fact.optional("dropped").map(FactOptions::names).orElse(List.of()));
  }

  private static List<String> names(YamlValue value) {
    return (value.isList() ? value.items().stream() : Stream.of(value))
        .map(name -> name.as(Names::identifier))
        .toList();
  }

  private static List<String> key(YamlValue value) {
    List<String> names = names(value);
    if (names.isEmpty()
        || names.stream().map(name -> name.toLowerCase(Locale.ROOT)).distinct().count()
            < names.size()) {
      throw value.refuse(
          "`key` lists columns of the query, each once. Write like `key: [ProductID]`.");
    }
    return names;
  }

  private static boolean isTable(String text) {
    if (!text.matches("(?i)view|table")) {
      throw new IllegalArgumentException(
          "'%s' is not a choice. Write view or table.".formatted(text));
    }
    return text.equalsIgnoreCase("table");
  }

  private static Map<String, String> renamed(YamlValue value) {
    Map<String, String> renamed = new HashMap<>();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Map.Entry<YamlValue, YamlValue> pair : value.pairs()) {
      String old = pair.getKey().as(Names::identifier);
      String name = pair.getValue().as(Names::identifier);
      if (!names.add(old) || !names.add(name)) {
        throw pair.getKey()
            .refuse(
                "`renamed` has a name twice, in any letter case. Write `OldName: NewName` once for"
                    + " each column, and remove an entry that `init` has applied.");
      }
      renamed.put(old, name);
    }
    return Map.copyOf(renamed);
  }
}
