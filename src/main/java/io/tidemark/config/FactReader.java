package io.tidemark.config;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.sql.Names;
import io.tidemark.sql.Obstacles;
import io.tidemark.sql.Parser;
import io.tidemark.sql.QueryText;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Session;
import io.tidemark.sql.Shorthand;
import io.tidemark.sql.Shorthand.Entry;
import io.tidemark.sql.SqlToken;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Reads one entry of {@code facts}. */
final class FactReader {
  static final List<String> KEYS =
      List.of(
          "table",
          "from",
          "where",
          "dimensions",
          "measures",
          "join",
          "query",
          "query-file",
          "view",
          "key",
          "current",
          "renamed",
          "dropped");

  private static final List<String> JOIN_KEYS = List.of("from", "key", "where", "dimensions");
  private static final String NO_KEY =
      "`key` names no column. Write `key: OrderID`, or `key: {LineColumn: ParentColumn}`.";
  private static final Pattern QUOTED = Pattern.compile(Names.QUOTED);
  private static final Pattern LOOKS_LIKE_SQL =
      Pattern.compile("(?i)[()*+/=<>|',:]|\\s[-%&]\\s|^-|^[0-9.]+$|^CASE\\s.*\\sEND$");

  private final Map<String, Integer> columnLines = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final Findings refused;
  private final Session session;

  /**
   * A refused expression is added to {@code refused} and reading goes on, so that the user sees all
   * of them at once.
   */
  FactReader(Findings refused, Session session) {
    this.session = session;
    this.refused = refused;
  }

  FactConfig read(TableName table, Section fact, Optional<Path> keptQuery) {
    QueryText query = QueryReader.read(fact, keptQuery).orElseGet(() -> shorthand(fact).query());
    return new FactConfig(table, query.in(session), FactOptions.read(fact));
  }

  private Shorthand shorthand(Section fact) {
    List<Shorthand.Table> tables = new ArrayList<>(List.of(table(fact, List.of())));
    List<Entry> measures = entries(fact.required("measures"));
    if (measures.isEmpty()) {
      throw fact.required("measures")
          .refuse("A fact needs at least one measure. To count rows, write `- Rows: 1`.");
    }
    fact.items("join").forEach(join -> tables.add(join(join)));
    return new Shorthand(tables, measures);
  }

  private Shorthand.Table table(Section section, List<Shorthand.Key> keys) {
    YamlValue from = section.required("from");
    return new Shorthand.Table(
        from.as(Names::table),
        keys,
        section.optional("where").map(where -> entry("", where)).orElse(null),
        section.optional("dimensions").map(this::entries).orElse(List.of()),
        from.place());
  }

  private Shorthand.Table join(YamlValue value) {
    for (Map.Entry<YamlValue, YamlValue> pair : value.pairs()) {
      if (pair.getKey().text().equals("measures")) {
        throw pair.getKey()
            .refuse(
                "A `join` entry cannot have measures, which would count once for every line. Give"
                    + " the parent table a fact of its own.");
      }
    }
    Section join = new Section(value, JOIN_KEYS);
    return table(join, keys(join.required("key")));
  }

  private static List<Shorthand.Key> keys(YamlValue key) {
    List<Shorthand.Key> keys = new ArrayList<>();
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (YamlValue item : key.isList() ? key.items() : List.of(key)) {
      if (item.isMapping() && item.pairs().isEmpty()) {
        throw item.refuse(NO_KEY);
      }
      for (Map.Entry<YamlValue, YamlValue> pair :
          item.isMapping() ? item.pairs() : List.of(Map.entry(item, item))) {
        String line = pair.getKey().as(FactReader::keyColumn);
        if (!seen.add(line)) {
          throw pair.getKey().refuse("`key` has the column " + line + " twice. Remove one.");
        }
        keys.add(new Shorthand.Key(line, pair.getValue().as(FactReader::keyColumn)));
      }
    }
    if (keys.isEmpty()) {
      throw key.refuse(NO_KEY);
    }
    return List.copyOf(keys);
  }

  private static String keyColumn(String text) {
    if (looksLikeSql(text)) {
      throw new IllegalArgumentException(
          "'%s' is not a column. Write `key: OrderID`, `key: {LineColumn: ParentColumn}`, or a list of these."
              .formatted(text));
    }
    return Names.identifier(text);
  }

  private List<Entry> entries(YamlValue list) {
    List<Entry> entries = new ArrayList<>();
    for (YamlValue item : list.items()) {
      if (list.isInlineList()) {
        refuseIfSplit(item);
      }
      Entry entry = item.isMapping() ? named(item) : item.as(text -> column(text, item));
      claim(entry.name(), item);
      entries.add(entry);
    }
    return List.copyOf(entries);
  }

  private static void refuseIfSplit(YamlValue item) {
    for (YamlValue value :
        item.isMapping()
            ? item.pairs().stream().map(Map.Entry::getValue).toList()
            : List.of(item)) {
      String text = QUOTED.matcher(value.text()).replaceAll("").replaceAll("'[^']*'", "");
      if (text.replace(")", "").length() > text.replace("(", "").length()) {
        throw value.refuse(
            "`%s` is cut short: inside [ ], YAML splits at every comma. Put the expression in quotes, or write one `- entry` per line."
                .formatted(value.text()));
      }
    }
  }

  private Entry named(YamlValue item) {
    if (item.pairs().size() != 1) {
      throw item.refuse("An entry is one column, or one `Name: expression`. Start each with `- `.");
    }
    Map.Entry<YamlValue, YamlValue> pair = item.pairs().get(0);
    String name = pair.getKey().as(Names::identifier);
    return entry(name, pair.getValue().called(name));
  }

  private static Entry column(String text, YamlValue item) {
    if (looksLikeSql(text)) {
      throw new IllegalArgumentException(
          "'%s' looks like an expression without a name. Write `Name: expression`, with a space after the colon, or \"%s\" if it is a column."
              .formatted(text, Names.bracket(text)));
    }
    if (QUOTED.matcher(text).replaceAll("x").matches("\\S+\\.\\S+")) {
      throw new IllegalArgumentException(Obstacles.qualifiedColumn(text));
    }
    String name = Names.identifier(text);
    return new Entry(name, Names.bracket(name), item.place() + ": " + name);
  }

  private static boolean looksLikeSql(String text) {
    return LOOKS_LIKE_SQL.matcher(QUOTED.matcher(text).replaceAll("x")).find();
  }

  private Entry entry(String name, YamlValue value) {
    // A -- outside every token starts a comment. One inside a string or a quoted name does not.
    int inTokens = value.as(SqlToken::split).stream().mapToInt(token -> dashes(token.text())).sum();
    if (value.isFolded() && dashes(value.text()) > inTokens) {
      throw value.refuse(
          "YAML joins the lines of "
              + value.label()
              + ", so its -- comment would hide the rest. Use /* */, or start the value with |.");
    }
    List<Refused> obstacles;
    try {
      obstacles = Obstacles.inEntry(Parser.expression(value.text()), session);
    } catch (Refused e) {
      obstacles = List.of(e);
    }
    String origin = value.place() + ": " + value.label();
    obstacles.forEach(
        each -> refused.problem(ErrorCode.BAD_PIPELINE, origin + ": " + each.getMessage()));
    return new Entry(name, obstacles.isEmpty() ? value.text() : "NULL", origin);
  }

  private static int dashes(String text) {
    return text.split("--", -1).length - 1;
  }

  private void claim(String column, YamlValue item) {
    if (column.equalsIgnoreCase("AuditID")) {
      throw item.refuse(
          "Every fact table has an AuditID column of its own. Give this one another name, like"
              + " `SourceAuditID: AuditID`.");
    }
    Integer other = columnLines.putIfAbsent(column, item.line());
    if (other != null) {
      throw item.refuse(
          "This fact has two columns named %s; the other is on line %d. Remove one, or rename it with `NewName: %s`."
              .formatted(column, other, column));
    }
  }
}
