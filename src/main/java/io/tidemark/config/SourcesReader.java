package io.tidemark.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code source} or {@code sources}. */
final class SourcesReader {
  /**
   * Names are limited to characters that every collation and every metrics reporter can tell apart.
   */
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]*");

  record Named(@Nullable String name, Endpoint endpoint) {}

  private SourcesReader() {}

  /** In the file's order, and never empty. */
  static List<Named> read(Section root, EndpointReader endpoints) {
    Optional<YamlValue> several = root.optional("sources");
    if (several.isEmpty()) {
      Section only = new Section(root.required("source"), EndpointReader.KEYS);
      return List.of(new Named(null, endpoints.read("source", only)));
    }
    if (root.optional("source").isPresent()) {
      throw several.get().refuse("The file has both `source` and `sources`. Keep one.");
    }
    return listed(several.get(), endpoints);
  }

  private static List<Named> listed(YamlValue section, EndpointReader endpoints) {
    List<Named> all = new ArrayList<>();
    for (Map.Entry<YamlValue, YamlValue> pair : section.pairs()) {
      YamlValue key = pair.getKey();
      if (EndpointReader.KEYS.contains(key.text()) && !pair.getValue().isMapping()) {
        throw key.refuse(
            "Each entry of `sources` needs a name, with its `url` indented below. For one database,"
                + " write `source`.");
      }
      String name = name(key);
      Endpoint endpoint =
          endpoints.read("source", new Section(pair.getValue().called(name), EndpointReader.KEYS));
      for (Named earlier : all) {
        if (name.equalsIgnoreCase(earlier.name())) {
          throw key.refuse("The source `%s` is given twice. Rename or remove one.".formatted(name));
        }
        // The logins are compared too: if the URL names no database, each login gets its own
        // default one.
        if (earlier.endpoint().equals(endpoint)) {
          throw key.refuse(
              "`%s` is the same database as `%s`, which would count twice. Correct its `url`, or remove it."
                  .formatted(name, earlier.name()));
        }
      }
      if (!all.isEmpty() && all.get(0).endpoint().dialect() != endpoint.dialect()) {
        throw key.refuse(
            "`%s` is another kind of server than `%s`. All sources need one schema."
                .formatted(name, all.get(0).name()));
      }
      all.add(new Named(name, endpoint));
    }
    if (all.isEmpty()) {
      throw section.refuse("`sources` is empty. Add a name for each database, with its `url`.");
    }
    return all;
  }

  private static String name(YamlValue key) {
    String name = key.text();
    if (!NAME.matcher(name).matches() || name.length() > Sources.LONGEST_NAME) {
      throw key.refuse(
          "A source's name has at most %s characters: a letter from A to Z or a digit, and then also _ . or -."
              .formatted(Sources.LONGEST_NAME));
    }
    return name;
  }
}
