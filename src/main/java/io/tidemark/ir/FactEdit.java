package io.tidemark.ir;

import io.tidemark.ir.InputDefinition.Field;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What an edit of the pipeline file does to a stored fact.
 *
 * @param stored the definition that the warehouse has
 * @param renames the present and the new name of each column that keeps its history under another
 */
public record FactEdit(FactDefinition stored, FactDefinition now, Map<String, String> renames) {
  /**
   * Uses only those renames that have not been applied yet.
   *
   * @param offered the file's renames, from old names to new ones
   */
  public static FactEdit between(
      FactDefinition stored, FactDefinition now, Map<String, String> offered) {
    Map<String, String> renames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    offered.forEach(
        (old, name) -> {
          if (has(stored, old) && !has(stored, name) && has(now, name)) {
            renames.put(old, name);
            renameParts(stored, old, now, name, renames);
          }
        });
    return new FactEdit(stored, now, renames);
  }

  private static void renameParts(
      FactDefinition stored,
      String old,
      FactDefinition now,
      String name,
      Map<String, String> renames) {
    // Stored names are shortened, so one may also look like a part of another column. Names that
    // the new definition still has are therefore tried last.
    List<String> parts =
        stored.fields().stream()
            .map(Field::name)
            .filter(each -> find(stored.shownColumns(), each).isEmpty())
            .sorted(Comparator.comparing(each -> has(now, each)))
            .toList();
    for (Field field : now.fields()) {
      Optional<String> part = Node.partOf(name, field.name());
      if (part.isPresent() && !has(stored, field.name()) && !renames.containsValue(field.name())) {
        parts.stream()
            .filter(each -> !renames.containsKey(each) && Node.partOf(old, each).equals(part))
            .findFirst()
            .ifPresent(each -> renames.put(each, field.name()));
      }
    }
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

  /** Empty if the edit only renames columns. */
  public DefinitionChanges changes() {
    return DefinitionChanges.ofMeaning(before(), now);
  }

  /**
   * Whether the user has asked for other results. It is false if only a new release plans the same
   * query differently.
   */
  public boolean changesMeaning() {
    boolean sameQuery =
        stored.identity().text().equals(now.identity().text())
            && stored.identity().hasFormulasAndCollationsOf(now.identity());
    return !changes().edits().isEmpty()
        && !sameQuery
        && !new Meanings(before()).areThoseOf(new Meanings(now));
  }
}
