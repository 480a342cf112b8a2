package io.tidemark.warehouse.install;

import io.tidemark.config.FactOptions;
import io.tidemark.config.FeedConfig;
import io.tidemark.config.Sources;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.FactEdit;
import io.tidemark.ir.FactSettings;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Version;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.ViewShape;
import io.tidemark.warehouse.dialect.ReaderDialect;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.ViewDialect;
import io.tidemark.warehouse.fact.AfterClose;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.ShownRows;
import io.tidemark.warehouse.fact.Visibility;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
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
  private final Optional<TableShape> existing;
  private final FactEdit edit;
  private final VersionPlan versions;
  private final FactSettings before;

  /**
   * {@code fact} has types that are wide enough for every source.
   *
   * @param ofEachSource what each source stores of the fact. The first has the definition that the
   *     tables were last set up for.
   */
  FactTablesAndViews(
      Sql sql,
      Script script,
      FeedConfig config,
      FactDefinition fact,
      List<StoredFact> ofEachSource,
      Optional<TableShape> existing)
      throws SQLException {
    this.ofEachSource = ofEachSource;
    this.firstSource = config.sourceName();
    this.sql = sql;
    this.script = script;
    this.fact = fact;
    this.existing = existing;
    this.options = config.fact(fact.table()).orElseThrow().options();
    this.stored = ofEachSource.isEmpty() ? null : ofEachSource.get(0);
    this.before = stored == null ? FactSettings.NONE : stored.settings();
    Renames renames = new Renames(fact, options, stored);
    this.edit = renames.edit();
    this.versions = VersionPlan.of(sql, edit, ofEachSource, existing);
    renames.check(script, edit, versions, existing);
  }

  FactEdit edit() {
    return edit;
  }

  VersionPlan versions() {
    return versions;
  }

  /** What each source stores of the tables and views that all share. */
  record Outcome(FactSettings settings, ViewShape views, ReaderDialect.Offered offered) {}

  Outcome plan(boolean widen, String pipeline) throws SQLException {
    requireRoomForOwnColumns();
    FactViews views =
        new FactViews(
            sql, script, existing.map(TableShape::name).orElse(fact.table()), ofEachSource);
    FactSettings settings = settings(views);
    List<Version> held =
        versions.past().stream()
            .filter(each -> settings.currentVersions().contains(each.number()))
            .toList();
    FactDdl ddl =
        new FactDdl(
            script, sql.dialect(), fact, versions.columns(), firstSource, settings.version() > 1);
    FactDdl.Change own = ddl.ofFact(existing, widen);
    FactTable table = new FactTable(fact, own.shape(), null, settings.rowVersion());
    held.forEach(version -> requireReadable(table.of(version)));
    Protection protection = new Protection(sql, table);
    FactDdl ofCopies = ddl.withColumnsOf(held);
    List<FactDdl.Change> changes = new ArrayList<>(List.of(own));
    if (ofEachSource.stream().anyMatch(StoredFact::hasAfterClose)) {
      Optional<TableShape> aside = findAfterClose();
      FactDdl.Change change = ofCopies.ofAfterClose(aside, table);
      changes.add(
          aside.isEmpty() && existing.isPresent() ? protection.firstOf(change, false) : change);
    }
    Optional<TableShape> totalsNow = findTotals(protection);
    FactDdl.Change totals = settings.totalsTable() ? ofCopies.ofTotals(totalsNow, table) : null;
    if (totals != null && existing.isPresent() && (!before.totalsTable() || totalsNow.isEmpty())) {
      totals = protection.firstOf(totals, totalsNow.isPresent());
    }

    HistoryDdl historyDdl = new HistoryDdl(sql, script, edit, versions.columns(), stored);
    Optional<TableShape> historyNow = historyDdl.kept();
    FactDdl.Change history = fact.plan().hasKey() ? ddl.ofHistory(historyNow, table) : null;
    if (history != null && existing.isPresent()) {
      // Checked at every init, since the script may grant the table to readers.
      history = protection.firstOf(history, historyNow.isPresent());
    }

    boolean retyped =
        retypesViews(table)
            || !own.retyped().isEmpty()
            || (totals != null && !totals.retyped().isEmpty())
            || (settings.plainText() != before.plainText() && showsText(edit.before()));
    boolean edited = !edit.changes().isEmpty() || !edit.renames().isEmpty();
    List<String> names = TotalsView.namesOf(table, script, settings.bySource());
    FactViews.Pending pending = views.prepare(names, edit.renames(), retyped, edited);
    for (FactDdl.Change change : changes) {
      views.requireRetypable(change);
      script.addAll(change.statements());
    }
    boolean stale = edited || !own.statements().isEmpty() || !settings.equals(before);
    TotalsDdl totalsDdl = new TotalsDdl(sql, script);
    if (totals != null || history != null) {
      totalsDdl.indexByAudit(table, existing.isPresent());
    }
    if (history != null) {
      views.requireRetypable(history);
      historyDdl.apply(history, historyNow.isPresent(), settings.bySource());
    }
    if (totals != null) {
      views.requireRetypable(totals);
      stale |= !totals.statements().isEmpty();
      if (stale) {
        if (existing.isPresent()) {
          // The table is filled with what the script's login sees.
          script.addAll(new Visibility(sql, table).guardOfScript());
        }
        if (totalsNow.isPresent()) {
          script.addAll(new Visibility(sql, table.in(totals.shape())).guardOfScript());
        }
        totalsDdl.rework(totals, table, held, settings, totalsNow.isPresent());
      } else {
        totalsDdl.restoreIndex(table.in(totals.shape()), settings);
      }
    }
    ViewShape shape =
        views.define(
            pending,
            new TotalsView(
                table,
                settings,
                versions.past(),
                totals == null ? null : totals.shape(),
                names,
                pending.order()),
            pipeline,
            stale);
    if (totals == null && totalsNow.isPresent()) {
      script.addAll(ViewDialect.of(sql.dialect()).dropTable(sql.dialect(), totalsNow.get().name()));
    }
    if (edited) {
      new EditNotes(script, edit, versions)
          .add(views.dependents(), ViewDialect.of(sql.dialect()).dependentsBlock());
    }
    return new Outcome(
        settings,
        shape,
        new ReaderDialect.Offered(
            own.shape().name(),
            totals == null ? null : totals.shape().name(),
            history == null ? null : history.shape().name(),
            views.names()));
  }

  /** Whether a column of the views stays, and gets another type. */
  private boolean retypesViews(FactTable table) {
    List<ValueType> types = new ShownRows(table, versions.past()).types();
    if (stored == null || existing.isEmpty()) {
      return false;
    }
    if ((stored.definition().plan().finish() == null) != (fact.plan().finish() == null)) {
      return true;
    }
    List<Version> earlier =
        ofEachSource.stream()
            .flatMap(each -> each.past().stream())
            .map(StoredFact.Past::version)
            .toList();
    List<ValueType> were = new ShownRows(FactTable.of(stored, existing.get()), earlier).types();
    Version newest = Version.newest(versions.newest(), fact, List.of());
    return IntStream.range(0, were.size())
        .anyMatch(
            i -> {
              int now = newest.indexOf(edit.before().shownColumns().get(i).name());
              return now >= 0 && !types.get(now).equals(were.get(i));
            });
  }

  private void requireReadable(FactTable version) {
    if (!version.isReadable()) {
      throw new TidemarkException(
          ErrorCode.WAREHOUSE_ALTERED,
          "%s has lost a column that holds present totals: one of %s. Nothing was changed. Restore the column, or run `tidemark drop --fact` to start afresh."
              .formatted(
                  fact.table(), version.definition().fields().stream().map(Field::name).toList()));
    }
  }

  private void requireRoomForOwnColumns() {
    for (Field field : fact.fields()) {
      if (Stream.of(Version.COLUMN, AfterClose.COLUMN).anyMatch(field.name()::equalsIgnoreCase)) {
        throw new TidemarkException(
            ErrorCode.BAD_PIPELINE,
            "%s has a column %s, and Tidemark needs that name. Give the column another."
                .formatted(fact.table(), field.name()));
      }
    }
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

  /**
   * The table of totals, if it exists. Fails if another table has its name, unless the user has
   * prepared that one as {@link Protection} asks.
   */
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

  private FactSettings settings(FactViews views) throws SQLException {
    List<Integer> current = versions.past().isEmpty() ? List.of() : before.currentVersions();
    if (versions.begins()) {
      current =
          ofEachSource.stream()
              .flatMap(each -> versions.heldBy(each).stream())
              .distinct()
              .sorted()
              .toList();
    }
    // A table with adopted rows is not new, even before its first load.
    boolean isNew =
        ofEachSource.stream().allMatch(each -> each.standing().loaded() == null)
            && (existing.isEmpty() || !existing.get().hasRows(sql));
    return new FactSettings(
        options.totalsTable(),
        mayShowPlainText(views),
        versions.begins()
            ? List.of()
            : before.lateMeasures().stream().map(versions.columns()::newName).toList(),
        edit.renames().isEmpty() ? before.renamed() : Map.copyOf(edit.renames()),
        firstSource != null,
        versions.newest(),
        current,
        isNew
            || (before.guardsLoad()
                && ofEachSource.stream().anyMatch(each -> each.standing().loaded() != null)));
  }

  /**
   * Whether the views may show text keys as they are stored, so that filters can use an index. They
   * may not if adopted rows have trailing spaces, or if that would change the collation of a view
   * that cannot be made anew.
   */
  private boolean mayShowPlainText(FactViews views) throws SQLException {
    if (before.plainText()) {
      return true;
    }
    if (showsText(edit.before()) && !views.mayBeRemade()) {
      return false;
    }
    List<Field> dimensions = new ArrayList<>(edit.stored().dimensions());
    versions.before().forEach(version -> dimensions.addAll(version.asStored().dimensions()));
    for (Field dimension : dimensions) {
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
}
