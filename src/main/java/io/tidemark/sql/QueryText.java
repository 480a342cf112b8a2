package io.tidemark.sql;

import java.io.Serializable;
import java.util.List;

/**
 * A query as it was typed, and where.
 *
 * @param origin what messages call it
 */
public record QueryText(String text, String origin) implements Serializable {
  private static final int SHOWN_BEFORE = 60;
  private static final int SHOWN_AFTER = 40;

  /** Its SELECTs, which UNION ALL combines. Throws {@link Refused}. */
  public List<Select> parse() {
    return QueryParser.parse(text);
  }

  /** The message under its line and column, and over that line with a pointer. */
  public String explain(int at, String message) {
    List<String> above = (text.substring(0, at) + "^").lines().toList();
    int column = above.get(above.size() - 1).length() - 1;
    String line = text.substring(at - column).lines().findFirst().orElse("").replace('\t', ' ');
    int from = Math.max(0, column - SHOWN_BEFORE);
    return "%s, line %s, column %s: %s\n  %s\n  %s^"
        .formatted(
            origin,
            above.size(),
            column + 1,
            message,
            line.substring(from, Math.min(line.length(), column + SHOWN_AFTER)),
            " ".repeat(column - from));
  }
}
