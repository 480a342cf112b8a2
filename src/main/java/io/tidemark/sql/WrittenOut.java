package io.tidemark.sql;

import static java.util.stream.Collectors.joining;

import io.tidemark.model.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Writes a query as one statement, with a CTE for each view and fact that it names, and for each
 * table that must show fewer columns than it has. Every CTE gets a new name, so that none can hide
 * a table of another text.
 */
final class WrittenOut {
  private final WholeQuery whole;
  private final Map<TableName, List<String>> narrowed;
  private final StringJoiner with = new StringJoiner(", ", "WITH ", "\n").setEmptyValue("");

  /** The CTE that stands for each name of a table, a view or a fact. */
  private final Map<String, String> standIns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private int count;

  WrittenOut(WholeQuery whole, Map<TableName, List<String>> narrowed) {
    this.whole = whole;
    this.narrowed = narrowed;
  }

  String statement() {
    narrowed.forEach(
        (table, columns) ->
            standIn(
                table,
                List.of(),
                "SELECT %s FROM %s".formatted(list(columns), Names.tableInSql(table))));
    for (WholeQuery.Named named : whole.named()) {
      standIn(named.name(), columnsOf(named.query()), bodyOf(named.text(), named.query()));
    }
    String body = bodyOf(whole.text(), whole.query());
    return with + body;
  }

  private void standIn(TableName table, List<String> columns, String body) {
    String name = newName();
    standIns.put(table.toString(), name);
    with.add(
        "%s%s AS (%s\n)"
            .formatted(name, columns.isEmpty() ? "" : " (" + list(columns) + ")", body));
  }

  private String newName() {
    return "Tidemark_" + ++count;
  }

  /**
   * Adds the text's own CTEs to the WITH, and returns the rest. An ORDER BY without TOP or OFFSET
   * is dropped, since a CTE cannot have one.
   */
  private String bodyOf(String text, Query query) {
    Parser.Words words = Parser.wordsOf(text);
    List<SqlToken> tokens = SqlToken.split(words.text());
    Map<Integer, String> replaced = new HashMap<>();
    List<String> ctes = query.with().stream().map(any -> newName()).toList();
    for (int i = 0; i <= ctes.size(); i++) {
      List<Query.Cte> visible = query.with().subList(0, i);
      Query.Body body = i < ctes.size() ? query.with().get(i).body() : query.body();
      if (i < ctes.size()) {
        replaced.put(query.with().get(i).at(), ctes.get(i));
      }
      for (Query.Table table : WholeQuery.tablesIn(body, new ArrayList<>())) {
        TableName name = whole.resolved(table).tableName();
        String other =
            table
                .among(visible)
                .map(cte -> ctes.get(visible.indexOf(cte)))
                .orElseGet(() -> standIns.getOrDefault(name.toString(), Names.tableInSql(name)));
        rename(table, other, tokens, replaced);
      }
    }
    dropSchemasOfColumns(tokens, replaced);

    if (!ctes.isEmpty()) {
      with.add(joined(words, tokens, replaced, query.with().get(0).at(), words.bodyStart()));
    }
    int end =
        query.body() instanceof Query.Ordered ordered && !ordered.limits()
            ? ordered.at()
            : words.end();
    return joined(words, tokens, replaced, words.bodyStart(), end);
  }

  private static void rename(
      Query.Table table, String other, List<SqlToken> tokens, Map<Integer, String> replaced) {
    int first = Collections.binarySearch(tokens.stream().map(SqlToken::at).toList(), table.at());
    int last = endOfName(tokens, first);
    IntStream.rangeClosed(first, last).forEach(i -> replaced.put(tokens.get(i).at(), ""));
    boolean hasAlias =
        tokens.stream()
            .skip(last + 1)
            .limit(1)
            .anyMatch(
                next -> next.is("AS") || (next.isName() && next.unquoted().equals(table.alias())));
    replaced.put(table.at(), hasAlias ? other : other + " AS " + Names.inSql(table.alias()));
  }

  /** Turns dbo.T.Col into T.Col where T has become a CTE, which has no schema. */
  private void dropSchemasOfColumns(List<SqlToken> tokens, Map<Integer, String> replaced) {
    for (int first = 0; first < tokens.size(); first = endOfName(tokens, first) + 1) {
      int table = endOfName(tokens, first) - 2;
      if (table - 2 >= first
          && tokens.get(table - 2).isName()
          && standIns.containsKey(
              new TableName(tokens.get(table - 2).unquoted(), tokens.get(table).unquoted())
                  .toString())) {
        IntStream.range(first, table).forEach(i -> replaced.putIfAbsent(tokens.get(i).at(), ""));
      }
    }
  }

  /** The last token of the dotted name that starts at this one. */
  private static int endOfName(List<SqlToken> tokens, int first) {
    int last = first;
    while (last + 1 < tokens.size() && (tokens.get(last).is(".") || tokens.get(last + 1).is("."))) {
      last++;
    }
    return last;
  }

  private static String joined(
      Parser.Words words, List<SqlToken> tokens, Map<Integer, String> replaced, int from, int to) {
    StringBuilder text = new StringBuilder();
    int copied = from;
    for (SqlToken token : tokens) {
      String other = replaced.get(token.at());
      if (other != null && token.at() >= from && token.at() < to) {
        // The name may have stood in brackets, with no space around it.
        text.append(words.text(), copied, token.at()).append(' ').append(other).append(' ');
        copied = token.at() + token.text().length();
      }
    }
    return text + words.text().substring(copied, to);
  }

  private static List<String> columnsOf(Query query) {
    List<Query.Item> items =
        query.body().selects().stream()
            .limit(1)
            .flatMap(select -> select.items().stream())
            .toList();
    return !query.columns().isEmpty()
            || items.stream().anyMatch(item -> item.value().is(Syntax.Kind.STAR))
        ? query.columns()
        : ColumnNames.of(items.stream().map(Query.Item::name).toList());
  }

  private static String list(List<String> columns) {
    return columns.stream().map(Names::inSql).collect(joining(", "));
  }
}
