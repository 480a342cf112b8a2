package io.tidemark.warehouse.dialect;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** SQL and the values for its question marks, which stay in step as queries are nested. */
public record Query(String text, List<Object> parameters) {
  /**
   * Fills each {@code %s} in turn. A {@code long} becomes a parameter, so that one cached plan
   * serves every id. A query brings its parameters along, and anything else is SQL.
   */
  public static Query of(String template, Object... parts) {
    List<Object> texts = new ArrayList<>();
    List<Object> parameters = new ArrayList<>();
    for (Object part : parts) {
      Object filling = part instanceof Long ? value(part) : part;
      if (filling instanceof Query nested) {
        texts.add(nested.text);
        parameters.addAll(nested.parameters);
      } else {
        texts.add(filling);
      }
    }
    return new Query(template.formatted(texts.toArray()), parameters);
  }

  public static Query value(Object value) {
    return new Query("?", List.of(value));
  }

  public static Query join(String separator, List<Query> parts) {
    return of(String.join(separator, Collections.nCopies(parts.size(), "%s")), parts.toArray());
  }
}
