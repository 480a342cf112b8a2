package io.tidemark.warehouse.install;

import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.FactEdit;
import io.tidemark.ir.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Tells the user what an edit does to a fact's past, and to the views that are built on it. */
record EditNotes(Script script, FactEdit edit, VersionPlan versions) {
  /**
   * Takes the users' objects that are built on the fact's views.
   *
   * @param followRenames whether the server binds those to columns, and not to their names
   */
  void add(List<String> dependents, boolean followRenames) {
    FactDefinition now = edit.now();
    Version before = Version.newest(0, edit.before(), List.of());
    List<String> lost = Version.newest(0, now, List.of()).lacking(edit.before());
    List<String> gained = before.lacking(now);
    if (!versions.past().isEmpty() && !edit.changes().isEmpty()) {
      script.note(
          "The past totals of %s keep their definition. Readers get the old definition until the rebuild is published."
              .formatted(now.table()));
      for (String column : gained) {
        boolean returns = versions.past().stream().anyMatch(each -> each.indexOf(column) >= 0);
        script.note(
            (returns
                    ? "%s returns to %s, with the history that it had."
                    : "%s of %s is NULL in the past.")
                .formatted(column, now.table()));
      }
      lost.forEach(
          column ->
              script.note(
                  "%s leaves the views of %s. Its history is kept, in case it returns."
                      .formatted(column, now.table())));
    }
    for (String column : versions.columns().displaced()) {
      script.note(
          "In the table %s, the old values of %s are kept as %s."
              .formatted(now.table(), column, versions.columns().newName(column)));
    }
    if (!dependents.isEmpty()) {
      List<String> gone = new ArrayList<>(lost);
      gone.addAll(followRenames ? Set.of() : edit.renames().keySet());
      script.note(
          "These are built on the views of %s, and %s: %s."
              .formatted(
                  now.table(),
                  gone.isEmpty() ? "keep working" : "must not use " + String.join(" or ", gone),
                  String.join(", ", dependents)));
    }
  }
}
