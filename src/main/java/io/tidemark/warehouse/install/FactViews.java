package io.tidemark.warehouse.install;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.ViewShape;
import io.tidemark.warehouse.dialect.AccessSetupDialect;
import io.tidemark.warehouse.dialect.ViewDialect;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The view and the two functions that analysts read. Grants and users' own views depend on them, so
 * they are changed in place wherever the server allows it.
 */
final class FactViews {
  private final Sql sql;
  private final Script script;
  private final ViewDialect dialect;
  private final TableName table;
  private final ViewDialect.Views names;

  private final @Nullable ViewShape recorded;

  /**
   * The view's present columns, which are none if it is missing. Null if the login cannot see the
   * view, and the warehouse has no record of them.
   */
  private final @Nullable List<String> columnsNow;

  private final List<String> dependents;

  /**
   * {@code stored} is what each source stores of the fact. It is empty for a new fact or a drop.
   */
  FactViews(Sql sql, Script script, TableName table, List<StoredFact> stored) throws SQLException {
    this.sql = sql;
    this.script = script;
    this.dialect = ViewDialect.of(sql.dialect());
    this.table = table;
    this.names = new ViewDialect.Views(name("_Current"), name("_AsOf"), name("_AsOfAudit"));
    this.recorded = stored.isEmpty() ? null : ViewShape.stored(sql, stored.get(0)).orElse(null);
    this.columnsNow =
        dialect
            .columns(sql, script.place(table.withSuffix("_Current")))
            .or(
                () ->
                    stored.isEmpty()
                        ? Optional.of(List.of())
                        : Optional.ofNullable(recorded).map(ViewShape::columns))
            .orElse(null);
    this.dependents =
        columnsNow == null || columnsNow.isEmpty() ? List.of() : dialect.dependents(sql, names);
  }

  /**
   * The view's present columns. Fails if they are unknown, since a guess could reorder them under
   * the views that are built on this one.
   */
  private List<String> present() {
    if (columnsNow == null) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "This login cannot see %s_Current, and the warehouse has no record yet of the order of its columns. Nothing was changed. Grant the login SELECT on the view, or VIEW DEFINITION on the schema %s. %s"
              .formatted(
                  table, table.schema(), Changelog.step("Run init once as the warehouse's owner")));
    }
    return columnsNow;
  }

  /**
   * What a script has yet to do for the views.
   *
   * @param order their columns
   * @param stale whether they must be defined anew, whatever their present text
   * @param after the statements that follow their definitions
   */
  record Pending(List<String> order, boolean stale, List<String> after) {}

  ViewDialect.Views names() {
    return names;
  }

  List<String> dependents() {
    return dependents;
  }

  boolean mayBeRemade() {
    return dependents.isEmpty() || !dialect.dependentsBlock();
  }

  /**
   * Adds what must come before any change to the tables.
   *
   * @param columns those that the definition asks for, in its order
   * @param retyped whether one that stays may get another type
   * @param edited whether the definition has changed
   */
  Pending prepare(
      List<String> columns, Map<String, String> renames, boolean retyped, boolean edited)
      throws SQLException {
    List<String> present = present();
    if (present.isEmpty()) {
      return new Pending(columns, true, List.of());
    }
    List<String> kept =
        present.stream()
            .map(old -> renames.containsKey(old) ? script.nameFor(renames.get(old)) : old)
            .toList();
    // New columns go last, so that whatever is built on the view keeps working. SQL Server cannot
    // list all such objects, and binds their `SELECT *` by position, so there we assume some.
    List<String> extended = Stream.concat(kept.stream(), columns.stream()).distinct().toList();
    boolean mayHaveUsers = !dependents.isEmpty() || !dialect.dependentsBlock();
    boolean extend =
        !retyped
            && columns.containsAll(kept)
            && (extended.equals(columns) || mayHaveUsers || !edited);
    boolean reshaped = retyped || !extended.equals(present) || !columns.containsAll(kept);
    List<String> rebind = reshaped ? dialect.rebindDependents(sql, names) : List.of();
    if (!rebind.isEmpty()) {
      script.warn(
          "Columns of %s_Current change. This database's views on it are refreshed. Run sp_refreshsqlmodule on any in other databases."
              .formatted(table));
    }
    if (extend) {
      for (int i = 0; i < kept.size(); i++) {
        if (!kept.get(i).equals(present.get(i))) {
          script.addAll(dialect.renameColumn(names, present.get(i), kept.get(i)));
        }
      }
      return new Pending(extended, !extended.equals(present), rebind);
    }
    requireNone(
        mayBeRemade() ? List.of() : dependents, table + "_Current loses or changes a column");
    ViewDialect.Rework rework = dialect.remake(sql, names);
    script.addAll(rework.before());
    List<String> order =
        mayHaveUsers ? extended.stream().filter(columns::contains).toList() : columns;
    return new Pending(
        order, true, Stream.concat(rework.after().stream(), rebind.stream()).toList());
  }

  /** Fails if a user's object keeps one of a table's columns from getting its new type or name. */
  void requireRetypable(FactDdl.Change change) throws SQLException {
    Set<String> holders = new LinkedHashSet<>();
    List<String> held = new ArrayList<>();
    for (Map.Entry<String, ValueType> column : change.retyped().entrySet()) {
      List<String> own =
          dialect.holders(sql, change.shape(), column.getKey(), column.getValue(), names);
      if (!own.isEmpty()) {
        held.add(column.getKey());
        holders.addAll(own);
      }
    }
    requireNone(
        List.copyOf(holders),
        "The column %s of %s needs a wider type"
            .formatted(String.join(" and the column ", held), change.shape().name()));
    for (String column : change.displaced()) {
      // A policy, a mask, a denial or a view would stay with the old values, and miss the new.
      List<String> attached =
          new ArrayList<>(
              dialect.holders(
                  sql, change.shape(), column, ValueType.of(ValueType.Kind.GUID), names));
      AccessSetupDialect.of(sql.dialect())
          .deniedReaders(sql, change.shape(), column)
          .forEach(reader -> attached.add("the DENY to " + reader));
      requireNone(
          attached,
          "The column %s of %s must make way for a new one of its name"
              .formatted(column, change.shape().name()));
    }
  }

  /**
   * Adds the definitions, and returns what to record of them.
   *
   * @param stale whether the script changes what they read
   */
  ViewShape define(Pending pending, TotalsView totals, String pipeline, boolean stale)
      throws SQLException {
    PastTotals past = new PastTotals(totals.fact(), totals, pipeline);
    ViewShape shape =
        ViewShape.of(pending.order(), totals.current() + past.asOf("?") + past.asOfAudit("?"));
    ViewDialect.View view =
        new ViewDialect.View(
            names.current(),
            totals.current(),
            totals.fact().shape(),
            totals.read(),
            !present().isEmpty(),
            stale || pending.stale() || recorded == null,
            shape.equals(recorded));
    String moment = script.withTypes("${moment}");
    script.addAll(dialect.defineView(sql, view));
    script.addAll(dialect.defineFunction(sql, view, names.asOf(), "time", moment, past::asOf));
    script.addAll(
        dialect.defineFunction(sql, view, names.asOfAudit(), "id", "bigint", past::asOfAudit));
    script.addAll(pending.after());
    return shape;
  }

  void drop() {
    if (!mayBeRemade()) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "These depend on the views of %s: %s. Nothing was dropped. Drop them first."
              .formatted(table, String.join(", ", dependents)));
    }
    if (!dependents.isEmpty()) {
      script.warn(
          "These use the views of %s, and will fail: %s."
              .formatted(table, String.join(", ", dependents)));
    }
    script.addAll(dialect.drop(names));
    script.addAll(dialect.release(table));
  }

  private static void requireNone(List<String> blockers, String change) {
    if (!blockers.isEmpty()) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "%s, which cannot be done while these depend on it: %s. Nothing was changed. Drop them, run `tidemark init`, and create them again."
              .formatted(change, String.join(", ", blockers)));
    }
  }

  private String name(String suffix) {
    return sql.dialect().quote(script.place(table.withSuffix(suffix)));
  }
}
