package io.tidemark.config;

import io.tidemark.model.TableName;
import io.tidemark.sql.Names;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * An entry of {@code assume}, in which the user vouches for something that the source cannot tell
 * about a table. Without it Tidemark refuses the table, since its totals could be wrong.
 *
 * @param exempt whether row-level security lets the login see every row
 * @param realNulls columns in which every NULL that CDC records is a real one
 * @param asciiOnly columns whose text is the same in any code page
 */
public record Assumed(
    TableName table, boolean exempt, List<String> realNulls, List<String> asciiOnly)
    implements Serializable {
  public static final String EXEMPT = "exempt-from-row-security";
  public static final String REAL_NULLS = "real-nulls";
  public static final String ASCII_ONLY = "ascii-only";

  static Assumed nothingOf(TableName table) {
    return new Assumed(table, false, List.of(), List.of());
  }

  static List<Assumed> read(YamlValue assume) {
    List<Assumed> all = new ArrayList<>();
    for (Map.Entry<YamlValue, YamlValue> pair : assume.pairs()) {
      TableName table = pair.getKey().as(Names::table);
      if (all.stream().anyMatch(earlier -> earlier.table().matches(table))) {
        throw pair.getKey().refuse("`assume` has " + table + " twice. Merge the two entries.");
      }
      Section section =
          new Section(
              pair.getValue().called(table.toString()), List.of(EXEMPT, REAL_NULLS, ASCII_ONLY));
      all.add(
          new Assumed(
              table,
              section.parsed(EXEMPT, Assumed::isTrue, false),
              columns(section, REAL_NULLS),
              columns(section, ASCII_ONLY)));
    }
    return List.copyOf(all);
  }

  private static List<String> columns(Section section, String key) {
    return section.items(key).stream().map(column -> column.as(Names::identifier)).toList();
  }

  private static boolean isTrue(String text) {
    if (!text.matches("(?i)true|false")) {
      throw new IllegalArgumentException(
          "'%s' is not a choice. Write true or false.".formatted(text));
    }
    return text.equalsIgnoreCase("true");
  }
}
