package io.tidemark.warehouse.install;

import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.FactEdit;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Node;
import io.tidemark.ir.Version;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.fact.PublishSql;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Works out which columns of a fact's tables get another name. Summing the table must still give
 * the present totals, so a column whose old values do not suit the new definition is renamed, and a
 * new column takes its name.
 *
 * @param renames present names and new ones, in the order in which they can be applied
 * @param displaced the present names of the columns that make way for a new one
 */
record ColumnPlan(Map<String, String> renames, List<String> displaced) {
  static final ColumnPlan NONE = new ColumnPlan(Map.of(), List.of());

  /**
   * Takes the earlier versions with the names that their columns have now.
   *
   * @param firstEdit whether the table is about to get its column for the version
   */
  static ColumnPlan of(
      Sql sql, FactEdit edit, List<Version> past, TableShape table, boolean firstEdit)
      throws SQLException {
    Map<String, String> renamed = new LinkedHashMap<>();
    Set<String> displaced = new LinkedHashSet<>();
    edit.renames()
        .forEach(
            (old, name) -> {
              if (table.find(old).isPresent()) {
                renamed.put(table.nameOf(old), name);
                table.find(name).ifPresent(taken -> displaced.add(taken.name()));
              }
            });
    for (TableShape.Column column : table.columns()) {
      String name = renamed.getOrDefault(column.name(), column.name());
      Field field =
          edit.now().fields().stream()
              .filter(each -> each.name().equalsIgnoreCase(name))
              .findFirst()
              .orElse(null);
      if (field != null
          ? !edit.changes().isEmpty() && !suits(sql, table, column, field, edit.now(), past)
          : firstEdit && name.equalsIgnoreCase(Version.COLUMN) && hasValues(sql, table, column)) {
        displaced.add(column.name());
      }
    }
    Map<String, String> renames = new LinkedHashMap<>();
    for (String column : displaced) {
      renames.put(column, freeName(column, table, edit.now(), renames.values()));
    }
    renamed.forEach(renames::putIfAbsent);
    return new ColumnPlan(renames, List.copyOf(displaced));
  }

  private static boolean suits(
      Sql sql,
      TableShape table,
      TableShape.Column column,
      Field field,
      FactDefinition now,
      List<Version> past)
      throws SQLException {
    boolean dimension = now.dimensions().contains(field);
    boolean holds =
        Optional.ofNullable(column.type())
            .flatMap(type -> type.union(field.type()))
            .filter(both -> !dimension || both.kind() == field.type().kind())
            .isPresent();
    List<Version> users =
        past.stream().filter(each -> has(each.asStored().fields(), column)).toList();
    return holds
        && (users.isEmpty()
            ? !hasValues(sql, table, column)
            : users.stream()
                .allMatch(
                    user ->
                        has(user.asStored().dimensions(), column) == dimension
                            && !hasLost(user, field.name())));
  }

  /** Whether the version showed a column of this name that has since been dropped. */
  private static boolean hasLost(Version version, String name) {
    return version.names().shown().stream()
        .anyMatch(each -> each.name().equalsIgnoreCase(name) && each.leftAfter() != null);
  }

  private static boolean has(List<Field> fields, TableShape.Column column) {
    return fields.stream().anyMatch(each -> each.name().equalsIgnoreCase(column.name()));
  }

  private static boolean hasValues(Sql sql, TableShape table, TableShape.Column column)
      throws SQLException {
    return new PublishSql(sql, false)
        .exists(
            Fragment.of(
                "SELECT 1 AS one FROM %s WHERE %s IS NOT NULL",
                table.quoted(), table.quoted(column.name())));
  }

  private static String freeName(
      String column, TableShape table, FactDefinition now, Collection<String> given) {
    for (int number = 1; ; number++) {
      String name = Node.shortened("Old" + number + "_" + column);
      if (table.find(name).isEmpty()
          && Stream.concat(now.fields().stream().map(Field::name), given.stream())
              .noneMatch(name::equalsIgnoreCase)) {
        return name;
      }
    }
  }

  String newName(String column) {
    return renames.entrySet().stream()
        .filter(each -> each.getKey().equalsIgnoreCase(column))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(column);
  }
}
