package io.tidemark.ir;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.sql.Parser;
import io.tidemark.sql.Printer;
import io.tidemark.sql.Query;
import io.tidemark.sql.Syntax;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The descriptions of a fact's views and their columns, for a data catalog. Each is one short line.
 */
public record Descriptions(FactDefinition fact) {
  private static final int LONGEST = 1000;

  private static final Map<String, String> OWN_COLUMNS =
      Map.of(
          "validfrom", "The source's commit time from which this version holds.",
          "validto", "The commit time at which it ended, or NULL for the present version.",
          "versionid", "The id of this version. It never changes, and is never used again.");

  public String ofCurrent() {
    String tables =
        fact.inputs().stream()
            .map(each -> each.source().toString())
            .distinct()
            .collect(joining(", "));
    return oneLine(
        "The present result of a query over %s%s."
            .formatted(tables, fact.plan().hasKey() ? ", with one row for each " + key() : ""));
  }

  public String ofHistory() {
    return oneLine("Every version of each %s in %s_Current.".formatted(key(), fact.table()));
  }

  /** The description of each of these columns that has one. Letter case does not matter. */
  public Map<String, String> of(List<String> columns) {
    Map<String, String> known = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    known.put("Source", "The source that this row comes from.");
    known.putAll(OWN_COLUMNS);
    List<Query.Item> items = items();
    List<Field> shown = fact.shownColumns();
    for (int i = 0; i < shown.size(); i++) {
      known.put(
          shown.get(i).name(),
          items.size() == shown.size()
              ? Printer.print(items.get(i).value())
              : "The query's column " + shown.get(i).name() + ".");
    }
    Map<String, String> texts = new LinkedHashMap<>();
    columns.stream()
        .filter(known::containsKey)
        .forEach(name -> texts.put(name, oneLine(requireNonNull(known.get(name)))));
    return texts;
  }

  /** The query's select list. Empty if it has a star, or if the query is a union. */
  private List<Query.Item> items() {
    List<Query.Select> selects =
        !fact.identity().hasText()
            ? List.of()
            : Parser.query(fact.identity().text()).body().selects();
    return selects.size() == 1
            && selects.get(0).items().stream().noneMatch(item -> item.value().is(Syntax.Kind.STAR))
        ? selects.get(0).items()
        : List.of();
  }

  private String key() {
    return String.join(", ", fact.plan().keyNames());
  }

  private static String oneLine(String text) {
    String line = text.replaceAll("\\p{Cntrl}", " ");
    return line.codePoints().limit(LONGEST).mapToObj(Character::toString).collect(joining());
  }
}
