package io.tidemark.warehouse.install;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Closing;
import io.tidemark.ir.FactEdit;
import io.tidemark.ir.FactSettings;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Meanings;
import io.tidemark.ir.Origin;
import io.tidemark.ir.Version;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.PublishSql;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What an edit does to one source's closed keys. They stay in their version unless the rebuild
 * finds that the new one gives the same totals, since no rebuild can bring purged rows back.
 */
record ClosedEdit(
    Sql sql,
    Script script,
    FactEdit edit,
    VersionPlan versions,
    StoredFact source,
    Closing closing) {
  /**
   * Returns what to store. Fails if those keys would be unreadable, count twice or lack a column.
   *
   * @param acceptsNull whether the user accepts NULL for them in new columns
   */
  Closing plan(Optional<TableShape> table, boolean acceptsNull) throws SQLException {
    if (table.isEmpty()) {
      throw refusal("its table is gone. Restore it, or run `tidemark drop --fact` to start afresh");
    }
    if (edit.now().plan().hasKey()) {
      throw refusal("a closed fact cannot have a `key`. Give the keyed query a new table");
    } else if (!edit.now().plan().hasOneLevel()) {
      throw refusal(
          "its new query cannot have closed keys. "
              + Closing.NEEDS_ONE_LEVEL
              + " Or give the new query a new table");
    }
    Closing after = closing.withStored(versions.columns()::newName);
    List<Version> held = held(versions.past());
    boolean edited = !edit.changes().isEmpty();
    requireSameBound(after, held);
    List<String> lacking =
        held.stream().flatMap(each -> each.lacking(edit.now()).stream()).distinct().toList();
    List<String> accepted =
        lacking.stream()
            .filter(
                name ->
                    acceptsNull
                        || closing.unfilled().stream()
                            .map(edit::newName)
                            .anyMatch(name::equalsIgnoreCase))
            .toList();
    List<String> toFill = lacking.stream().filter(name -> !accepted.contains(name)).toList();
    if (edited && !toFill.isEmpty()) {
      Optional<String> obstacle = whyNotFilled(table.get());
      if (obstacle.isPresent()) {
        throw refusal(
            "its new column %s would be NULL in the closed keys, since %s. If the source still has all their rows, reopen them, edit, and close them again. Otherwise give the column a fact of its own, or accept the NULLs with `tidemark init --keep-closed-rows`. %s"
                .formatted(
                    String.join(" and ", toFill),
                    obstacle.get(),
                    Changelog.step("Edits of a closed fact")));
      }
    }
    if (edited) {
      script.note(
          "The closed keys of %s keep their totals. %s"
              .formatted(
                  source.table(),
                  !toFill.isEmpty()
                      ? "The rebuild fills %s for them.".formatted(String.join(" and ", toFill))
                      : "Unless the edit gives the same totals, they keep their definition too"
                          + (accepted.isEmpty()
                              ? "."
                              : ", with NULL in " + String.join(" and ", accepted) + ".")));
    }
    return after.withUnfilled(accepted);
  }

  private List<Version> held(List<Version> all) {
    return all.stream().filter(each -> versions.heldBy(source).contains(each.number())).toList();
  }

  /**
   * Fails if the edit changes how a row gets the bound's dimensions. A row of a closed key could
   * then count in an open key too.
   */
  private void requireSameBound(Closing after, List<Version> held) {
    for (Closing.Limit limit : after.bound()) {
      if (edit.now().groupingDimensions().stream()
          .noneMatch(field -> field.name().equalsIgnoreCase(limit.dimension()))) {
        throw refusal(
            "the edit takes that dimension away, or gives it another kind of type. Keep it, name"
                + " its new name in `renamed`, or give the fact a new table");
      }
    }
    // Fails if the bound is no value of the dimension's new type.
    ClosedKeys keys = after.keysIn(edit.now());
    for (Version version : edit.changesMeaning() ? held : List.<Version>of()) {
      Meanings was = new Meanings(version.definition());
      Meanings now = new Meanings(edit.now());
      ClosedKeys old = keys.in(version.asStored());
      for (int i = 0; i < keys.limits().size(); i++) {
        ClosedKeys.Limit limit = keys.limits().get(i);
        if (!Origin.areNested(
                was.originsOf(old.limits().get(i).index()), now.originsOf(limit.index()))
            || !areNested(was.ofJoinConditions(), now.ofJoinConditions())) {
          throw refusal(
              "the edit changes how a row gets its %s, so a closed row could count again in an open key. If the source still has all closed rows, reopen the fact first. Otherwise give the fact a new table"
                  .formatted(limit.dimension().name()));
        }
      }
    }
  }

  /**
   * Whether one set contains the other. That allows adding or removing a join, but not changing
   * one.
   */
  private static boolean areNested(Set<String> one, Set<String> other) {
    return one.containsAll(other) || other.containsAll(one);
  }

  /**
   * Why the rebuild could not fill a new column for the closed keys. Empty if the warehouse knows
   * of no reason.
   */
  private Optional<String> whyNotFilled(TableShape table) throws SQLException {
    if (source.held().stream().anyMatch(each -> each.replaced() != null)) {
      return Optional.of("they have kept an earlier definition");
    }
    Version last = held(versions.before()).get(0);
    if (!keepsTotalsOf(last)) {
      return Optional.of("the edit also changes their other columns, or the rows that they count");
    }
    FactTable rows = new FactTable(last.asStored(), table, source.source(), null);
    Optional<TableShape> aside = TableShape.find(sql, StoredFact.afterCloseOf(source.table()));
    PublishSql publish = new PublishSql(sql, true);
    if (aside.isEmpty()
        || publish.exists(Fragment.of("%s", rows.in(aside.get()).totals("1 = 1")))) {
      return Optional.of("the source has purged or changed some of their rows");
    }
    return lacksLateMeasure(publish, rows, last)
        ? Optional.of("they lack an earlier new column too")
        : Optional.empty();
  }

  private boolean keepsTotalsOf(Version last) {
    Meanings was = new Meanings(last.definition());
    Meanings now = new Meanings(edit.now());
    List<Field> columns = edit.now().shownColumns();
    return was.ofRows().equals(now.ofRows())
        && was.ofGroups().equals(now.ofGroups())
        && IntStream.range(0, columns.size())
            .allMatch(
                i -> {
                  int own = last.indexOf(columns.get(i).name());
                  return own < 0 || was.ofShown(own).equals(now.ofShown(i));
                });
  }

  private boolean lacksLateMeasure(PublishSql publish, FactTable rows, Version last)
      throws SQLException {
    FactSettings settings = source.settings().of(last);
    return !settings.lateMeasures().isEmpty()
        && publish.exists(
            Fragment.of(
                "SELECT 1 AS one FROM (%s) t WHERE %s",
                rows.totals(rows.has(closing.keysIn(rows.definition())), settings, Map.of()),
                rows.measures().stream()
                    .map(each -> each.name() + " IS NULL")
                    .collect(joining(" OR "))));
  }

  private TidemarkException refusal(String obstacle) {
    return new TidemarkException(
        ErrorCode.DEFINITION_CHANGED,
        "Nothing was changed. %s is closed by %s, and %s%s"
            .formatted(
                source.table(), closing.dimensions(), obstacle, obstacle.endsWith(".") ? "" : "."));
  }
}
