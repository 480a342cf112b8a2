package io.tidemark.config;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The databases of a file with {@code sources}. Each is a feed of its own in the warehouse, with
 * its own mark, lease, staging and hidden tables. They share the fact tables.
 *
 * @param own the name of the one that a {@link FeedConfig} is for
 * @param all in the file's order
 */
public record Sources(String pipeline, String own, List<Named> all) implements Serializable {
  /** The column that says whose a fact's row is. */
  public static final String COLUMN = "Source";

  public static final int LONGEST_NAME = 40;

  /** Every collation and every metrics reporter tells these apart. */
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]*");

  public record Named(String name, Endpoint endpoint) implements Serializable {}

  /** The name under which Tidemark's own tables know a source, in place of the pipeline's. */
  public String feedOf(String source) {
    return pipeline + "/" + source;
  }

  public static String pipelineOf(String feed) {
    return feed.substring(0, feed.lastIndexOf('/'));
  }

  static Sources read(String pipeline, YamlValue section, Endpoints endpoints) {
    List<Named> all = new ArrayList<>();
    for (Map.Entry<YamlValue, YamlValue> pair : section.pairs()) {
      YamlValue key = pair.getKey();
      if (Endpoints.KEYS.contains(key.text()) && !pair.getValue().isMapping()) {
        throw key.refuse(
            "Each entry of `sources` needs a name, with its `url` indented below. For one database,"
                + " write `source`.");
      }
      String name = name(key);
      Endpoint endpoint =
          endpoints.read("source", new Section(pair.getValue().called(name), Endpoints.KEYS));
      for (Named earlier : all) {
        if (earlier.name().equalsIgnoreCase(name)) {
          throw key.refuse("The source `%s` is given twice. Rename or remove one.".formatted(name));
        }
        // Without a database in the URL, each login has its own default.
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
    return new Sources(pipeline, all.get(0).name(), List.copyOf(all));
  }

  private static String name(YamlValue key) {
    String name = key.text();
    if (!NAME.matcher(name).matches() || name.length() > LONGEST_NAME) {
      throw key.refuse(
          "A source's name has at most %s characters: a letter from A to Z or a digit, and then also _ . or -."
              .formatted(LONGEST_NAME));
    }
    return name;
  }
}
