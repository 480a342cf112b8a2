package io.tidemark.jdbc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** SQL and the values for its question marks, which stay in step as fragments are nested. */
public record Fragment(String text, List<Object> parameters) {
  /**
   * Fills each {@code %s} in turn. A {@code long} becomes a parameter, so that one cached plan
   * serves every id. A fragment brings its parameters along, and anything else is SQL.
   */
  public static Fragment of(String template, Object... parts) {
    List<Object> texts = new ArrayList<>();
    List<Object> parameters = new ArrayList<>();
    for (Object part : parts) {
      Object filling = part instanceof Long ? value(part) : part;
      if (filling instanceof Fragment nested) {
        texts.add(nested.text);
        parameters.addAll(nested.parameters);
      } else {
        texts.add(filling);
      }
    }
    return new Fragment(template.formatted(texts.toArray()), parameters);
  }

  public static Fragment value(Object value) {
    return new Fragment("?", List.of(value));
  }

  public static Fragment join(String separator, List<Fragment> parts) {
    return of(String.join(separator, Collections.nCopies(parts.size(), "%s")), parts.toArray());
  }
}
