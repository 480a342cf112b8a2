package io.tidemark.config;

import io.tidemark.model.TidemarkException;
import io.tidemark.sql.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A mapping with a fixed set of keys, each given at most once. */
final class Section {
  private static final Pattern PASSWORD =
      Pattern.compile("(?is)pwd|pass|passwd|secret|password(?:\\s*[:=].*|\\s.*)?");

  /**
   * An unknown key is quoted in a message only if it matches this. Anything else may be a whole
   * line that lost its colon, and so may hold a secret.
   */
  private static final Pattern SAFE_TO_SHOW = Pattern.compile("[\\p{L}_.-]{1,40}");

  private final YamlValue whole;
  private final Map<String, YamlValue> values = new HashMap<>();

  Section(YamlValue whole, List<String> keys) {
    this.whole = whole;
    Map<String, Integer> lines = new HashMap<>();
    for (Map.Entry<YamlValue, YamlValue> pair : whole.pairs()) {
      YamlValue key = pair.getKey();
      String name = key.text();
      if (!keys.contains(name)) {
        throw unknown(key, !pair.getValue().isEmpty(), keys);
      }
      Integer first = lines.putIfAbsent(name, key.line());
      if (first != null) {
        throw key.refuse(
            "`%s` is given twice, first on line %d. Remove one, or start a new list entry with `- `."
                .formatted(name, first));
      }
      values.put(name, pair.getValue().called(name));
    }
  }

  Optional<YamlValue> optional(String key) {
    return Optional.ofNullable(values.get(key));
  }

  <T> T parsed(String key, Function<String, T> parser, T fallback) {
    return optional(key).map(value -> value.as(parser)).orElse(fallback);
  }

  YamlValue required(String key) {
    return optional(key)
        .orElseThrow(
            () ->
                whole.refuse(
                    "%s has no `%s`. Add it, indented like the keys beside it."
                        .formatted(whole.label(), key)));
  }

  /** The entries of a list that may be absent. */
  List<YamlValue> items(String key) {
    return optional(key).map(YamlValue::items).orElse(List.of());
  }

  private static TidemarkException unknown(YamlValue key, boolean hasValue, List<String> keys) {
    String name = key.text();
    if (PASSWORD.matcher(name).matches()) {
      return key.refuse(
          "A password cannot be in this file, which travels in the job graph. "
              + EndpointReader.PASSWORD_FIX);
    }
    if (name.equals("<<")) {
      return key.refuse("YAML's merge key << is not supported. Write the keys out.");
    }
    Optional<String> nearest = Names.suggest(name, keys);
    boolean show = SAFE_TO_SHOW.matcher(name).matches() && (hasValue || nearest.isPresent());
    return key.refuse(
        (show ? "Unknown key `" + name + "`. " : "Unknown key. ")
            + nearest
                .map(meant -> "Did you mean `" + meant + "`? ")
                .orElse("Check its spelling and indentation. ")
            + "The keys here are "
            + String.join(", ", keys)
            + ".");
  }
}
