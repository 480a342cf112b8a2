package io.tidemark.sql;

import io.tidemark.model.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query, with the queries of the views and facts that it names. The texts are numbered as if they
 * stood one after another, so an offset also tells which text it is in.
 */
public final class WholeQuery {
  /** SQL Server's own limit for nested views. */
  private static final int MAX_DEPTH = 32;

  private final QueryText text;
  private final Query query;
  private final Views views;
  private final Map<String, Named> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<Integer, Named> byPlace = new HashMap<>();
  private final Map<Integer, String> schemas = new HashMap<>();
  private final NavigableMap<Integer, QueryText> texts = new TreeMap<>();
  private final List<Named> inOrder = new ArrayList<>();
  private final Set<TableName> factsReached = new LinkedHashSet<>();
  private final List<Refused> obstacles = new ArrayList<>();

  /** What the source has under a name. */
  public interface Views {
    Views NONE = new Views() {};

    /** The T-SQL of a view. Throws {@link Refused} if it is one whose text cannot be read. */
    default Optional<String> textOf(TableName name) {
      return Optional.empty();
    }

    default boolean exists(TableName name) {
      return false;
    }
  }

  /**
   * A view of the source, or the {@code _Current} of a fact.
   *
   * @param text its SQL after enough blanks for the offsets in {@code query} to be offsets in this
   *     text
   */
  public record Named(TableName name, String text, Query query, boolean isFact) {}

  private WholeQuery(QueryText text, Query query, Views views) {
    this.text = text;
    this.query = query;
    this.views = views;
    texts.put(0, text);
    obstacles.addAll(Obstacles.in(query));
    include(query, "", List.of());
  }

  /** Throws {@link Refused} for a fault of syntax in the query's own text. */
  public static WholeQuery of(QueryText text, Views views) {
    return new WholeQuery(text, text.parse(), views);
  }

  /** Another text that can name the same views and facts. */
  public WholeQuery withText(String other) {
    return of(
        new QueryText(other, text.origin())
            .in(Session.UNSTATED.inZone(text.session().zone()))
            .naming(text.facts()),
        views);
  }

  /** Whether any of its texts may read the clock. */
  public boolean namesTheClock() {
    return texts.values().stream().anyMatch(each -> namesTheClock(each.text()));
  }

  static boolean namesTheClock(String text) {
    return SqlToken.split(text).stream()
        .anyMatch(token -> token.isAny(SqlFunctions.CLOCK) || token.is("CURRENT_TIMESTAMP"));
  }

  String text() {
    return text.text();
  }

  public Query query() {
    return query;
  }

  /** The obstacles that can be seen without the tables' columns. */
  public List<Refused> obstacles() {
    return List.copyOf(obstacles);
  }

  /** The views and facts that it names, each once, and each after those that it names itself. */
  public List<Named> named() {
    return List.copyOf(inOrder);
  }

  /** The views of the facts that it names, even if they have obstacles. */
  public List<TableName> factsReached() {
    return List.copyOf(factsReached);
  }

  /** The view or fact that a name in FROM stands for. Empty for a table. */
  public Optional<Named> named(Query.Table table) {
    return Optional.ofNullable(byPlace.get(table.at()));
  }

  /** In a view, a name without a schema is first looked for in the view's own. */
  public Query.Table resolved(Query.Table table) {
    return table.inSchema(schemas.getOrDefault(table.at(), table.schema()));
  }

  /** Each refusal once, in the order of the texts. */
  public List<String> explain(List<Refused> refusals) {
    return refusals.stream()
        .sorted(Comparator.comparingInt(Refused::at))
        .map(refused -> explain(refused.at(), String.valueOf(refused.getMessage())))
        .distinct()
        .toList();
  }

  public String explain(int at, String message) {
    Map.Entry<Integer, QueryText> in = texts.floorEntry(at);
    return in.getValue().explain(at - in.getKey(), message);
  }

  private void include(Query outer, String schema, List<TableName> path) {
    for (int i = 0; i <= outer.with().size(); i++) {
      Query.Body body = i < outer.with().size() ? outer.with().get(i).body() : outer.body();
      for (Query.Table table : tablesIn(body, new ArrayList<>())) {
        if (table.among(outer.with().subList(0, i)).isEmpty()) {
          try {
            include(table, schema, path);
          } catch (Refused e) {
            obstacles.add(new Refused(table.at(), String.valueOf(e.getMessage())));
          }
        }
      }
    }
  }

  static List<Query.Table> tablesIn(Place.Placed part, List<Query.Table> found) {
    if (part instanceof Query.Table table) {
      found.add(table);
    }
    for (Place.Placed child : Query.children(part)) {
      tablesIn(child, found);
    }
    return found;
  }

  private void include(Query.Table table, String schema, List<TableName> path) {
    if (table.schema().isEmpty()
        && !schema.isEmpty()
        && views.exists(new TableName(schema, table.name()))) {
      schemas.put(table.at(), schema);
    }
    TableName name = resolved(table).tableName();
    if (path.stream().anyMatch(name::matches) || path.size() == MAX_DEPTH) {
      throw new Refused(
          0,
          name + " is defined by way of itself, or too many levels deep. Name its tables instead.");
    }
    Named named = byName.get(name.toString());
    if (named == null) {
      named = read(name, path);
    }
    if (named != null) {
      byPlace.put(table.at(), named);
    }
  }

  private @Nullable Named read(TableName name, List<TableName> path) {
    Optional<QueryText> ofFact =
        text.facts().entrySet().stream()
            .filter(each -> each.getKey().matches(name))
            .map(Map.Entry::getValue)
            .findFirst();
    QueryText own =
        ofFact
            .or(
                () ->
                    views
                        .textOf(name)
                        .map(view -> new QueryText(view, "The view " + name).in(query.session())))
            .orElse(null);
    if (own == null) {
      return null;
    }
    ofFact.ifPresent(any -> factsReached.add(name));
    int start = texts.lastKey() + texts.lastEntry().getValue().text().length() + 2;
    texts.put(start, own);
    String placed = " ".repeat(start - 1) + "\n" + own.text();
    Query parsed;
    try {
      parsed = Parser.query(placed, own.session());
    } catch (Refused e) {
      obstacles.add(new Refused(Math.max(start, e.at()), String.valueOf(e.getMessage())));
      throw new Refused(
          0,
          "The text of "
              + name
              + " cannot be read as T-SQL. Correct it, or write its SELECT here.");
    }
    if (!parsed.session().equals(query.session())) {
      throw new Refused(
          0,
          name
              + " has another SET LANGUAGE or SET DATEFIRST than this query. State one `language`"
              + " in the pipeline file.");
    }
    obstacles.addAll(Obstacles.in(parsed));
    include(
        parsed,
        ofFact.isPresent() ? "" : name.schema(),
        Stream.concat(path.stream(), Stream.of(name)).toList());
    Named named = new Named(name, placed, parsed, ofFact.isPresent());
    byName.put(name.toString(), named);
    inOrder.add(named);
    return named;
  }
}
