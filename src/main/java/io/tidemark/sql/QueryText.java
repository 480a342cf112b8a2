package io.tidemark.sql;

import io.tidemark.model.TableName;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A query as it was typed, and where.
 *
 * @param origin what messages call it
 * @param entries for a {@link Shorthand}, the origin of each line; otherwise none
 * @param session what the pipeline file states
 * @param facts the queries of the other facts that it names, directly or not, by the names of their
 *     views
 */
public record QueryText(
    String text,
    String origin,
    List<String> entries,
    Session session,
    Map<TableName, QueryText> facts)
    implements Serializable {
  private static final int SHOWN_BEFORE = 60;
  private static final int SHOWN_AFTER = 40;

  public QueryText(String text, String origin) {
    this(text, origin, List.of(), Session.UNSTATED, Map.of());
  }

  /** The query that a fact's {@code view} stands for. */
  public static QueryText ofView(TableName view, String origin) {
    return new QueryText("SELECT * FROM " + Names.tableInSql(view), origin);
  }

  public QueryText in(Session other) {
    return new QueryText(text, origin, entries, other, facts);
  }

  public QueryText naming(Map<TableName, QueryText> others) {
    return new QueryText(text, origin, entries, session, Map.copyOf(others));
  }

  /** Throws {@link Refused}. */
  public Query parse() {
    return Parser.query(text, session);
  }

  public boolean isShorthand() {
    return !entries.isEmpty();
  }

  /** The message for a fault of syntax, after which nothing else can be checked. */
  public String explain(Refused syntax) {
    return explain(syntax.at(), String.valueOf(syntax.getMessage()));
  }

  /** The message with its line and column, followed by that line and a pointer to the place. */
  public String explain(int at, String message) {
    List<String> above = (text.substring(0, at) + "^").lines().toList();
    if (isShorthand()) {
      return entries.get(above.size() - 1) + ": " + message;
    }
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
