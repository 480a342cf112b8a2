package io.tidemark.warehouse.install;

import io.tidemark.config.FactOptions;
import io.tidemark.config.Sources;
import io.tidemark.ir.Closing;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.FactEdit;
import io.tidemark.ir.FactSettings;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.ViewShape;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.ViewDialect;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.TotalsTable;
import io.tidemark.warehouse.fact.Visibility;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the DDL of what analysts read of one fact: its tables and its views. */
final class FactTablesAndViews {
  private final Sql sql;
  private final Script script;
  private final FactDefinition fact;
  private final FactOptions options;
  private final List<StoredFact> ofEachSource;
  private final @Nullable StoredFact stored;
  private final @Nullable String firstSource;
  private final FactEdit edit;
  private final FactSettings before;

  /**
   * Takes the definition that holds the values of every source.
   *
   * @param ofEachSource what the warehouse stores of the fact, first what its tables were last set
   *     up for
   * @param firstSource null without {@code sources}
   */
  FactTablesAndViews(
      Sql sql,
      Script script,
      FactDefinition fact,
      FactOptions options,
      List<StoredFact> ofEachSource,
      @Nullable String firstSource) {
    StoredFact stored = ofEachSource.isEmpty() ? null : ofEachSource.get(0);
    this.ofEachSource = ofEachSource;
    this.firstSource = firstSource;
    this.sql = sql;
    this.script = script;
    this.fact = fact;
    this.options = options;
    this.stored = stored;
    this.before = stored == null ? FactSettings.NONE : stored.settings();
    Map<String, String> renames = new HashMap<>(options.renamed());
    // An upgrade falls back to a file that knows nothing of the rename.
    before
        .renamed()
        .forEach(
            (old, name) -> {
              if (stored != null
                  && shown(fact, name).isEmpty()
                  && shown(fact, old)
                      .map(Field::expression)
                      .equals(shown(stored.definition(), name).map(Field::expression))) {
                renames.putIfAbsent(name, old);
              }
            });
    this.edit = FactEdit.between(stored == null ? fact : stored.definition(), fact, renames);
  }

  FactEdit edit() {
    return edit;
  }

  /** What each source stores of the tables and views that all share. */
  record Outcome(FactSettings settings, ViewShape views) {}

  Outcome plan(Optional<TableShape> existing, boolean widen, String pipeline) throws SQLException {
    adviseOnRenames(existing);
    requireRoomForSource(existing);
    for (StoredFact each : ofEachSource) {
      requireClosedTotalsSurvive(each.closing(), existing);
    }
    FactDdl ddl = new FactDdl(script, sql.dialect(), fact, edit.renames(), firstSource);
    FactDdl.Change own = ddl.ofFact(existing, widen);
    FactTable table = new FactTable(fact, own.shape());
    FactViews views =
        new FactViews(
            sql, script, existing.map(TableShape::name).orElse(fact.table()), ofEachSource);
    FactSettings settings = settings(existing, views);

    Protection protection = new Protection(sql, table);
    List<FactDdl.Change> changes = new ArrayList<>(List.of(own));
    if (ofEachSource.stream().anyMatch(StoredFact::hasAfterClose)) {
      Optional<TableShape> aside = findAfterClose();
      FactDdl.Change change = ddl.ofAfterClose(aside, table);
      changes.add(
          aside.isEmpty() && existing.isPresent() ? protection.firstOf(change, false) : change);
    }
    Optional<TableShape> totalsNow = findTotals(protection);
    FactDdl.Change totals = settings.totalsTable() ? ddl.ofTotals(totalsNow, table) : null;
    if (totals != null && existing.isPresent() && (!before.totalsTable() || totalsNow.isEmpty())) {
      totals = protection.firstOf(totals, totalsNow.isPresent());
    }
    boolean retyped =
        !own.retyped().isEmpty()
            || (totals != null && !totals.retyped().isEmpty())
            || edit.retypesViews()
            || (settings.plainText() != before.plainText() && showsText(edit.before()));
    boolean edited = !edit.changes().isEmpty() || !edit.renames().isEmpty();
    List<String> names = TotalsView.namesOf(table, script, settings.bySource());
    FactViews.Pending pending = views.prepare(names, edit.renames(), retyped, edited);

    for (FactDdl.Change change : changes) {
      views.requireRetypable(change);
      script.addAll(change.statements());
    }
    boolean stale = edited || !own.statements().isEmpty() || !settings.equals(before);
    if (totals != null) {
      views.requireRetypable(totals);
      TotalsDdl totalsDdl = new TotalsDdl(sql, script);
      totalsDdl.indexByAudit(table, existing.isPresent());
      stale |= !totals.statements().isEmpty();
      if (stale) {
        if (existing.isPresent()) {
          // The table is filled with what the script's login sees.
          script.addAll(new Visibility(sql, table).guardOfScript());
        }
        if (totalsNow.isPresent()) {
          script.addAll(new Visibility(sql, table.in(totals.shape())).guardOfScript());
        }
        totalsDdl.rework(
            totals, new TotalsTable(table, totals.shape(), settings), totalsNow.isPresent());
      }
    }
    FactTable read = totals == null ? null : new FactTable(fact, totals.shape());
    ViewShape shape =
        views.define(
            pending,
            new TotalsView(table, settings, read, names, pending.order()),
            pipeline,
            stale);
    if (totals == null && totalsNow.isPresent()) {
      script.addAll(ViewDialect.of(sql.dialect()).dropTable(sql.dialect(), totalsNow.get().name()));
    }
    return new Outcome(settings, shape);
  }

  private void requireRoomForSource(Optional<TableShape> existing) {
    if (firstSource == null) {
      return;
    }
    if (Stream.concat(fact.fields().stream(), fact.shownColumns().stream())
        .anyMatch(field -> field.name().equalsIgnoreCase(Sources.COLUMN))) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "%s has a column %s, and `sources` needs that name. Give the column another; if it has history, use `renamed` while the file has `source`."
              .formatted(fact.table(), Sources.COLUMN));
    }
    if (stored != null
        && !before.bySource()
        && existing.flatMap(shape -> shape.find(Sources.COLUMN)).isPresent()) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "The table %s already has a column %s, and `sources` needs that name. Rename or drop that column."
              .formatted(fact.table(), Sources.COLUMN));
    }
  }

  private Optional<TableShape> findAfterClose() throws SQLException {
    Optional<TableShape> table = TableShape.find(sql, StoredFact.afterCloseOf(fact.table()));
    if (table.isEmpty() && ofEachSource.stream().anyMatch(each -> each.closing() != null)) {
      for (StoredFact each : ofEachSource) {
        if (each.closing() != null) {
          // Without what was set aside, a reopening would leave those keys behind the source.
          script.add(
              "INSERT INTO tidemark.Resync (Pipeline, Reason, RequestedAt, FactID) SELECT Pipeline, 'What was set aside was gone', %s, FactID FROM tidemark.Fact WHERE FactID = %s"
                  .formatted(sql.dialect().now(), each.id()));
        }
      }
      script.warn(
          "%s was gone, and is made anew. The job fills it with a resync."
              .formatted(StoredFact.afterCloseOf(fact.table())));
    }
    return table;
  }

  /** Empty unless it is Tidemark's own, or has been made to become so. */
  private Optional<TableShape> findTotals(Protection protection) throws SQLException {
    if (!before.totalsTable() && !options.totalsTable()) {
      return Optional.empty();
    }
    Optional<TableShape> table = TableShape.find(sql, StoredFact.totalsOf(fact.table()));
    if (table.isPresent() && !before.totalsTable() && !protection.isPrepared(table.get())) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "`current: table` needs the name %s, which is taken. Rename that table."
              .formatted(StoredFact.totalsOf(fact.table())));
    }
    return table;
  }

  private FactSettings settings(Optional<TableShape> existing, FactViews views)
      throws SQLException {
    Set<String> late = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    before.lateMeasures().forEach(name -> late.add(edit.newName(name)));
    edit.addedMeasures().forEach(measure -> late.add(measure.name()));
    return new FactSettings(
        options.totalsTable(),
        mayShowPlainText(existing, views),
        List.copyOf(late),
        edit.renames().isEmpty() ? before.renamed() : Map.copyOf(edit.renames()),
        firstSource != null);
  }

  /** A procedure's rows may have padded texts, and older views have another collation. */
  private boolean mayShowPlainText(Optional<TableShape> existing, FactViews views)
      throws SQLException {
    if (!before.plainText() && showsText(edit.before()) && !views.mayBeRemade()) {
      return false;
    }
    for (Field dimension :
        before.plainText() ? edit.addedDimensions() : edit.stored().dimensions()) {
      if (dimension.type().kind() == ValueType.Kind.TEXT
          && existing.flatMap(shape -> shape.find(dimension.name())).isPresent()
          && ViewDialect.of(sql.dialect()).isPadded(sql, existing.get(), dimension.name())) {
        return false;
      }
    }
    return true;
  }

  private static boolean showsText(FactDefinition definition) {
    return definition.shownColumns().stream()
        .anyMatch(column -> column.type().kind() == ValueType.Kind.TEXT);
  }

  private void adviseOnRenames(Optional<TableShape> existing) {
    edit.suspectedRenames()
        .forEach(
            (old, name) ->
                script.warn(
                    "%s loses %s and gains %s, which has no history. If that is a rename, write `renamed: {%2$s: %3$s}` before `tidemark init` applies it."
                        .formatted(fact.table(), old, name)));
    options
        .renamed()
        .forEach(
            (old, name) -> {
              if (!shows(fact, name)) {
                throw new TidemarkException(
                    ErrorCode.BAD_PIPELINE,
                    "%s has `renamed: {%s: %s}`, but no column %3$s. Write the old name first."
                        .formatted(fact.table(), old, name));
              }
              if (stored == null || edit.renames().containsKey(old)) {
                return;
              }
              if (!shows(edit.stored(), name)) {
                throw new TidemarkException(
                    ErrorCode.BAD_PIPELINE,
                    "%s has `renamed: {%s: %s}`, but has had no column %2$s. It has %s."
                        .formatted(
                            fact.table(),
                            old,
                            name,
                            edit.stored().shownColumns().stream().map(Field::name).toList()));
              }
              if (!shows(fact, old) && existing.flatMap(shape -> shape.find(old)).isPresent()) {
                script.warn(
                    "%s already has both %s and %s, so nothing is renamed. The history stays under %2$s."
                        .formatted(fact.table(), old, name));
              }
            });
  }

  private static boolean shows(FactDefinition definition, String column) {
    return shown(definition, column).isPresent();
  }

  private static Optional<Field> shown(FactDefinition definition, String column) {
    return definition.shownColumns().stream()
        .filter(each -> each.name().equalsIgnoreCase(column))
        .findFirst();
  }

  /**
   * No rebuild can bring closed totals back, so the new views must show the rows that there are.
   */
  private void requireClosedTotalsSurvive(
      @Nullable Closing closing, Optional<TableShape> existing) {
    if (closing == null) {
      return;
    }
    String dimension = edit.newName(closing.dimension());
    String obstacle = null;
    if (existing.isEmpty()) {
      obstacle = "its table is gone. Restore it, or run `tidemark drop --fact` to start afresh";
    } else if (fact.groupingDimensions().stream()
        .noneMatch(field -> field.name().equalsIgnoreCase(dimension))) {
      obstacle = "the edit takes that dimension away. Keep it, or name its new name in `renamed`";
    } else if (returning(existing.get(), closing).isPresent()) {
      obstacle =
          "the closed rows have only some values of its former column %s. Give it a new name"
              .formatted(returning(existing.get(), closing).orElseThrow());
    } else if (!edit.keepsHistory()) {
      obstacle =
          "the edited query could not be computed from the closed rows. Keep each column's"
              + " aggregate, add no MIN, MAX or DISTINCT, or give the query a new table";
    }
    if (obstacle != null) {
      throw new TidemarkException(
          ErrorCode.DEFINITION_CHANGED,
          "%s is closed by %s, and %s. Nothing was changed."
              .formatted(fact.table(), closing.dimension(), obstacle));
    }
    // Fails if the bound is no value of the dimension's new type.
    closing.renamed(edit::newName).keysIn(fact);
  }

  /** A measure that was out of the definition at the close, and comes back. */
  private Optional<String> returning(TableShape table, Closing closing) {
    return edit.addedMeasures().stream()
        .map(Field::name)
        .filter(name -> table.find(name).isPresent())
        .filter(name -> closing.checksum().measures().stream().noneMatch(name::equalsIgnoreCase))
        .findFirst();
  }
}
