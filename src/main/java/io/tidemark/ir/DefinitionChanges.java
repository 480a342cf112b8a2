package io.tidemark.ir;

import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.InputDefinition.UsedColumn;
import io.tidemark.model.ValueType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * How a fact now differs from its stored definition, in ways that forbid going on from the mark.
 *
 * @param edits changes to the pipeline file
 * @param retypes changes to the source's types, other than plain widening
 */
public record DefinitionChanges(List<String> edits, List<String> retypes) {

  public static DefinitionChanges between(FactDefinition stored, FactDefinition now) {
    // A shortcut for the usual case. Every command compares every fact, and describing one parses
    // its SQL.
    if (stored.equals(now)) {
      return new DefinitionChanges(List.of(), List.of());
    }
    List<String> before = describe(stored);
    List<String> after = describe(now);
    List<String> edits = new ArrayList<>();
    before.stream().filter(line -> !after.contains(line)).forEach(l -> edits.add("- " + l));
    after.stream().filter(line -> !before.contains(line)).forEach(l -> edits.add("+ " + l));
    if (edits.isEmpty() && !before.equals(after)) {
      edits.add("its entries are in another order");
    }
    if (edits.isEmpty()
        && !PlanChanges.shape(stored.plan()).equals(PlanChanges.shape(now.plan()))) {
      edits.add("its query joins its tables or computes its columns differently");
    }
    if (edits.isEmpty() && !columnsRead(stored).equals(columnsRead(now))) {
      // In a case-sensitive database, another spelling can be another column.
      edits.add("it reads %s, and did read %s".formatted(columnsRead(now), columnsRead(stored)));
    }
    if (edits.isEmpty() && stored.revision() != now.revision()) {
      edits.add("its expressions now have T-SQL's meaning on every source");
    }
    return new DefinitionChanges(edits, edits.isEmpty() ? retypes(stored, now) : List.of());
  }

  /**
   * Like {@link #between}, for tables and views that several sources share. One source may still
   * run an older plan of the same query, which is no difference if it fills the same columns.
   */
  public static DefinitionChanges ofMeaning(FactDefinition stored, FactDefinition now) {
    DefinitionChanges changes = between(stored, now);
    boolean alike =
        stored.identity().text().equals(now.identity().text())
            && stored.identity().hasFormulasAndCollationsOf(now.identity())
            && (stored.identity().hasKindsOfTextOf(now.identity())
                || !now.plan().followsACollation())
            && stored.plan().finish() == null
            && now.plan().finish() == null
            && stored.plan().followsACollation() == now.plan().followsACollation()
            && names(stored.fields()).equals(names(now.fields()));
    if (changes.edits().isEmpty() || !alike) {
      return changes;
    }
    Set<String> found = new LinkedHashSet<>();
    for (int i = 0; i < now.fields().size(); i++) {
      Field field = now.fields().get(i);
      // An untranslated entry can have PostgreSQL's unbounded decimal, which holds any other.
      if (!field.type().equals(ValueType.decimal(0, 0))) {
        compare(field.name(), stored.fields().get(i).type(), field.type(), found);
      }
    }
    return new DefinitionChanges(List.of(), List.copyOf(found));
  }

  public boolean isEmpty() {
    return edits.isEmpty() && retypes.isEmpty();
  }

  /** On one line. */
  public String summary() {
    return String.join("; ", edits.isEmpty() ? retypes : edits);
  }

  private static List<String> describe(FactDefinition fact) {
    List<String> lines = new ArrayList<>();
    for (InputDefinition input : fact.inputs()) {
      String table = input.source().toString().toLowerCase(Locale.ROOT);
      lines.add((lines.isEmpty() ? "from " : "join ") + table);
      if (!input.where().isEmpty()) {
        lines.add("where " + fact.canonical(input, input.where()) + " (on " + table + ")");
      }
      for (Field field : input.fields()) {
        String expression = fact.canonical(input, field.expression());
        boolean key = input.keys().contains(field);
        lines.add(
            fact.fields().contains(field)
                ? (key ? "dimension " : "measure ")
                    + names(List.of(field)).get(0)
                    + ": "
                    + expression
                : (key ? "key " : "sum of ") + expression + " (on " + table + ")");
      }
    }
    List<Field> described =
        fact.inputs().stream().flatMap(input -> input.fields().stream()).toList();
    names(fact.finishColumns()).forEach(name -> lines.add("column " + name));
    names(fact.plan().key()).stream().sorted().forEach(name -> lines.add("key column " + name));
    names(fact.fields().stream().filter(field -> !described.contains(field)).toList())
        .forEach(name -> lines.add("stored column " + name));
    return lines;
  }

  private static List<String> columnsRead(FactDefinition fact) {
    return fact.inputs().stream()
        .flatMap(input -> input.columns().stream())
        .map(UsedColumn::name)
        .toList();
  }

  private static List<String> names(List<Field> fields) {
    return fields.stream().map(field -> field.name().toLowerCase(Locale.ROOT)).toList();
  }

  private static List<String> retypes(FactDefinition stored, FactDefinition now) {
    Set<String> found = new LinkedHashSet<>();
    for (int i = 0; i < now.inputs().size(); i++) {
      InputDefinition before = stored.inputs().get(i);
      InputDefinition after = now.inputs().get(i);
      for (UsedColumn old : before.columns()) {
        after.columns().stream()
            .filter(column -> column.name().equalsIgnoreCase(old.name()))
            .forEach(column -> compare(old, column, found));
      }
      compare(before.keys(), after.keys(), found);
      compare(before.measures(), after.measures(), found);
    }
    compare(stored.fields(), now.fields(), found);
    if (!PlanChanges.operands(stored.plan()).equals(PlanChanges.operands(now.plan()))) {
      found.add(
          "a number that is combined with another table's, or with a total, has other digits");
    }
    if (found.isEmpty()
        && !PlanChanges.passedOn(stored.plan()).equals(PlanChanges.passedOn(now.plan()))) {
      found.add("a value that one level of the query passes to the next has another type");
    }
    return List.copyOf(found);
  }

  private static void compare(UsedColumn before, UsedColumn after, Set<String> found) {
    compare(after.name(), before.type(), after.type(), found);
    if (before.unicode() && !after.unicode()) {
      found.add(after.name() + " no longer holds every Unicode character");
    }
  }

  private static void compare(List<Field> before, List<Field> after, Set<String> found) {
    for (int i = 0; i < after.size(); i++) {
      compare(after.get(i).name(), before.get(i).type(), after.get(i).type(), found);
    }
  }

  private static void compare(String name, ValueType before, ValueType after, Set<String> found) {
    if (!after.widens(before)) {
      found.add(name + " was " + before + " and is now " + after);
    }
  }
}
