package io.tidemark.ir;

import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.sql.Canonical;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an edit of the pipeline file does to a stored fact.
 *
 * @param stored the definition that the warehouse has
 * @param renames the present and the new name of each column that keeps its history under another
 */
public record FactEdit(FactDefinition stored, FactDefinition now, Map<String, String> renames) {
  /**
   * Takes those of the renames that have yet to be applied.
   *
   * @param offered old names and new ones
   */
  public static FactEdit between(
      FactDefinition stored, FactDefinition now, Map<String, String> offered) {
    Map<String, String> renames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    offered.forEach(
        (old, name) -> {
          if (has(stored, old) && !has(stored, name) && has(now, name)) {
            renames.put(old, name);
            for (Field field : stored.fields()) {
              boolean shown = find(stored.shownColumns(), field.name()).isPresent();
              for (String part : Node.samePartOf(name, old, field.name())) {
                if (!shown && has(now, part) && !has(stored, part)) {
                  renames.put(field.name(), part);
                }
              }
            }
          }
        });
    return new FactEdit(stored, now, renames);
  }

  private static boolean has(FactDefinition fact, String column) {
    return find(fact.fields(), column).or(() -> find(fact.shownColumns(), column)).isPresent();
  }

  private static Optional<Field> find(List<Field> fields, String name) {
    return fields.stream().filter(field -> field.name().equalsIgnoreCase(name)).findFirst();
  }

  public String newName(String column) {
    return renames.getOrDefault(column, column);
  }

  /** The stored definition, with the new names. */
  public FactDefinition before() {
    return stored.renamed(this::newName);
  }

  /** None for a rename alone. */
  public DefinitionChanges changes() {
    return DefinitionChanges.ofMeaning(before(), now);
  }

  public List<Field> addedDimensions() {
    return lacking(now.dimensions(), before().dimensions());
  }

  public List<Field> addedMeasures() {
    return lacking(now.measures(), before().measures());
  }

  private static List<Field> lacking(List<Field> fields, List<Field> in) {
    return fields.stream().filter(field -> find(in, field.name()).isEmpty()).toList();
  }

  /**
   * The names of each column that leaves, and of one that arrives with its formula or its place.
   */
  public Map<String, String> suspectedRenames() {
    Map<String, String> suspected = new LinkedHashMap<>();
    List<Field> old = before().shownColumns();
    List<Field> columns = now.shownColumns();
    for (Field gone : lacking(old, columns)) {
      lacking(columns, old).stream()
          .filter(
              added ->
                  (!gone.expression().isEmpty()
                          && Canonical.of(gone.expression())
                              .equals(Canonical.of(added.expression())))
                      || (old.indexOf(gone) == columns.indexOf(added)
                          && gone.type().kind() == added.type().kind()))
          .findFirst()
          .ifPresent(added -> suspected.put(gone.name(), added.name()));
    }
    return suspected;
  }

  /** Whether a column of the views stays, and may get another type. */
  public boolean retypesViews() {
    if ((stored.plan().finish() == null) != (now.plan().finish() == null)) {
      return true;
    }
    return before().finishColumns().stream()
        .anyMatch(
            old ->
                find(now.finishColumns(), old.name())
                    .filter(column -> !column.type().equals(old.type()))
                    .isPresent());
  }

  /**
   * Whether the new views read the older rows rightly. A query's do if each column that stays is
   * computed from the same stored columns, and each new one is NULL for those rows.
   */
  public boolean keepsHistory() {
    Node old = before().plan();
    Node plan = now.plan();
    if (old.finish() == null || plan.finish() == null) {
      return old.finish() == null && plan.finish() == null;
    }
    List<Node.Part> selects = plan.finish().parts();
    List<Node.Part> oldSelects = old.finish().parts();
    return selects.size() == oldSelects.size()
        && IntStream.range(0, selects.size())
            .allMatch(i -> readsAlike(old, oldSelects.get(i), selects.get(i)));
  }

  private boolean readsAlike(Node old, Node.Part was, Node.Part select) {
    Node plan = now.plan();
    List<Field> oldColumns = before().finishColumns();
    for (int i = 0; i < select.values().size(); i++) {
      Expr value = select.values().get(i);
      Optional<Field> earlier = find(oldColumns, now.finishColumns().get(i).name());
      boolean right =
          earlier.isPresent()
              ? formula(old, was.values().get(oldColumns.indexOf(earlier.get())))
                  .equals(formula(plan, value))
              : value.is(Expr.Op.STORED) || !uses(value, addedDimensions());
      if (!right) {
        return false;
      }
    }
    Expr having = select.having();
    return formula(old, was.where()).equals(formula(plan, select.where()))
        && (having == null || (!uses(having, addedDimensions()) && !uses(having, addedMeasures())));
  }

  private boolean uses(Expr expr, List<Field> columns) {
    return expr.nodes()
        .anyMatch(node -> node.is(Expr.Op.STORED) && columns.contains(now.plan().stored(node)));
  }

  /** With the names of the stored columns in place of their numbers. */
  private static List<String> formula(Node plan, @Nullable Expr expr) {
    return Stream.ofNullable(expr)
        .flatMap(Expr::nodes)
        .map(
            node ->
                node.is(Expr.Op.STORED)
                    ? plan.stored(node).name().toLowerCase(Locale.ROOT)
                    : node.op() + " " + node.text() + " " + node.args().size())
        .toList();
  }
}
