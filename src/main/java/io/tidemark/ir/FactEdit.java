package io.tidemark.ir;

import io.tidemark.ir.InputDefinition.Field;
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

  /** Whether the user asks for other results, and not just a release for another plan. */
  public boolean changesMeaning() {
    boolean sameQuery =
        stored.identity().text().equals(now.identity().text())
            && stored.identity().hasFormulasAndCollationsOf(now.identity());
    return !changes().edits().isEmpty()
        && !sameQuery
        && !new Meanings(before()).areThoseOf(new Meanings(now));
  }
}
