package io.tidemark.ir;

import io.tidemark.ir.InputDefinition.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One definition that a fact has had. Its rows are read only through that definition.
 *
 * @param definition as it was then. {@code names} says what its columns are called now.
 */
public record Version(int number, FactDefinition definition, Names names) {
  /** The column of a fact's tables that tells the versions' rows apart. The first has NULL. */
  public static final String COLUMN = "Tidemark_Version";

  /**
   * The warehouse stores this as JSON.
   *
   * @param stored what the table now calls each of the definition's fields
   * @param shown one for each column of its views
   * @param lateMeasures those of the stored names that formats 1 and 2 added to existing rows
   */
  public record Names(List<String> stored, List<Shown> shown, List<String> lateMeasures) {}

  /**
   * A column of the views, by the name that it had last.
   *
   * @param leftAfter the last version that had it; null if the fact still has it
   */
  public record Shown(String name, @Nullable Integer leftAfter) {}

  /** The version whose columns are today's. */
  public static Version newest(int number, FactDefinition definition, List<String> lateMeasures) {
    return new Version(
        number,
        definition,
        new Names(
            definition.fields().stream().map(Field::name).toList(),
            definition.shownColumns().stream().map(each -> new Shown(each.name(), null)).toList(),
            lateMeasures));
  }

  /**
   * A definition with the columns of today's version and of these others, for a table that holds
   * totals of them all.
   */
  public static FactDefinition allColumns(FactDefinition today, List<Version> others) {
    List<Field> dimensions = new ArrayList<>(today.dimensions());
    List<Field> measures = new ArrayList<>(today.measures());
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    today.fields().forEach(field -> taken.add(field.name()));
    for (Version version : others) {
      FactDefinition stored = version.asStored();
      for (Field field : stored.fields()) {
        if (taken.add(field.name())) {
          (stored.dimensions().contains(field) ? dimensions : measures).add(field);
        }
      }
    }
    return today.withColumns(dimensions, measures);
  }

  /** Its definition, with the names that its columns have in the table. */
  public FactDefinition asStored() {
    Node plan = definition.plan();
    List<Field> fields =
        IntStream.range(0, plan.fields().size())
            .mapToObj(i -> plan.fields().get(i).named(names.stored().get(i)))
            .toList();
    int keys = plan.dimensions().size();
    return definition.withPlan(
        plan.withFields(fields.subList(0, keys), fields.subList(keys, fields.size())));
  }

  /** Which of its shown columns is today's column of this name, or -1. */
  public int indexOf(String column) {
    return indexOf(column, null);
  }

  int indexOf(String column, @Nullable Integer leftAfter) {
    return IntStream.range(0, names.shown().size())
        .filter(i -> names.shown().get(i).name().equalsIgnoreCase(column))
        .filter(i -> Objects.equals(names.shown().get(i).leftAfter(), leftAfter))
        .findFirst()
        .orElse(-1);
  }

  /** The columns of today's definition that are NULL in its rows. */
  public List<String> lacking(FactDefinition today) {
    return today.shownColumns().stream()
        .map(Field::name)
        .filter(name -> indexOf(name) < 0)
        .toList();
  }

  public boolean isLate(String measure) {
    return names.lateMeasures().stream().anyMatch(measure::equalsIgnoreCase);
  }

  /** Applies a renaming of the table's columns. */
  public Version withStored(UnaryOperator<String> name) {
    return new Version(
        number,
        definition,
        new Names(
            names.stored().stream().map(name).toList(),
            names.shown(),
            names.lateMeasures().stream().map(name).toList()));
  }

  Version withShown(UnaryOperator<Shown> change) {
    return new Version(
        number,
        definition,
        new Names(
            names.stored(), names.shown().stream().map(change).toList(), names.lateMeasures()));
  }
}
