package io.tidemark.warehouse.install;

import io.tidemark.config.FactOptions;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.FactEdit;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Lineage;
import io.tidemark.ir.Meanings;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.sql.Names;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks the file's {@code renamed} and {@code dropped} against the stored fact.
 *
 * @param stored null for a new fact
 */
record Renames(FactDefinition fact, FactOptions options, @Nullable StoredFact stored) {
  FactEdit edit() {
    if (stored == null) {
      return FactEdit.between(fact, fact, options.renamed());
    }
    Map<String, String> renames = new HashMap<>(options.renamed());
    // Undoes the last rename if the file has the old name again, as when an upgrade is rolled back.
    stored
        .settings()
        .renamed()
        .forEach(
            (old, name) -> {
              if (shown(fact, name).isEmpty() && had(stored, old, name)) {
                renames.putIfAbsent(name, old);
              }
            });
    return FactEdit.between(stored.definition(), fact, renames);
  }

  /**
   * Whether the file's column {@code old} means what the column now called {@code name} means, or
   * meant in an earlier version.
   */
  private boolean had(StoredFact renamed, String old, String name) {
    Optional<Set<String>> meaning = meaning(fact, old);
    return meaning.equals(meaning(renamed.definition(), name))
        || renamed.past().stream()
            .map(StoredFact.Past::version)
            .anyMatch(
                each ->
                    each.indexOf(name) >= 0
                        && meaning.equals(
                            Optional.of(
                                new Meanings(each.definition()).ofShown(each.indexOf(name)))));
  }

  /** Fails on a mistake, and on a column that may or may not have been renamed. */
  void check(Script script, FactEdit edit, VersionPlan versions, Optional<TableShape> table) {
    options.renamed().forEach((old, name) -> checkRename(script, edit, table, old, name));
    for (String name : options.dropped()) {
      if (shown(fact, name).isPresent()) {
        throw refusal(
            "%s has `dropped: [%s]`, and still has that column. Take one of the two out."
                .formatted(fact.table(), name));
      }
    }
    new Lineage(versions.before())
        .suspectedRenames(edit)
        .forEach(
            (old, name) -> {
              if (options.dropped().stream().noneMatch(old::equalsIgnoreCase)) {
                throw refusal(
                    "%s loses %s and gains %s. Nothing was changed. If that is one column, write `renamed: {%4$s: %5$s}`, and it keeps its history. If not, write `dropped: [%4$s]`. %6$s"
                        .formatted(
                            fact.table(),
                            old,
                            name,
                            Names.typed(old),
                            Names.typed(name),
                            Changelog.step("Say whether a column is renamed or dropped")));
              }
            });
  }

  private void checkRename(
      Script script, FactEdit edit, Optional<TableShape> table, String old, String name) {
    if (shown(fact, name).isEmpty()) {
      throw refusal(
          "%s has `renamed: {%s: %s}`, but no column %3$s. Write the old name first."
              .formatted(fact.table(), old, name));
    }
    if (stored == null || edit.renames().containsKey(old)) {
      return;
    }
    if (shown(edit.stored(), name).isEmpty()) {
      throw refusal(
          "%s has `renamed: {%s: %s}`, but has had no column %2$s. It has %s."
              .formatted(
                  fact.table(),
                  old,
                  name,
                  edit.stored().shownColumns().stream().map(Field::name).toList()));
    }
    if (shown(fact, old).isEmpty() && table.flatMap(shape -> shape.find(old)).isPresent()) {
      script.warn(
          "%s already has both %s and %s, so nothing is renamed. The history stays under %2$s."
              .formatted(fact.table(), old, name));
    }
  }

  private static Optional<Set<String>> meaning(FactDefinition definition, String column) {
    return shown(definition, column)
        .map(definition.shownColumns()::indexOf)
        .map(new Meanings(definition)::ofShown);
  }

  private static Optional<Field> shown(FactDefinition definition, String column) {
    return definition.shownColumns().stream()
        .filter(each -> each.name().equalsIgnoreCase(column))
        .findFirst();
  }

  private static TidemarkException refusal(String why) {
    return new TidemarkException(ErrorCode.BAD_PIPELINE, why);
  }
}
