package io.tidemark.source.plan;

import io.tidemark.compile.Compiler;
import io.tidemark.compile.TableTotals;
import io.tidemark.ir.DefinitionChanges;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.Identity;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Meanings;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.cdc.TableUse;
import io.tidemark.sql.Printer;
import io.tidemark.sql.Refused;
import io.tidemark.sql.WholeQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Decides which plan a fact runs: the stored one for as long as the fact means the same, and
 * otherwise what the compiler makes of its query.
 *
 * <p>Two texts mean the same if today's compiler gives both one plan. So neither a change of layout
 * or aliases nor a better compiler looks like an edit.
 */
record FactPlanner(
    Sql sql, CatalogSchema schema, Dialect warehouse, TableName table, List<String> key) {
  /**
   * The plan to run. Empty if the query has obstacles, which are added to the list.
   *
   * @param mayUpgrade whether a stored plan that gives other results than its query may be replaced
   */
  Optional<PlannedFact> plan(
      WholeQuery query,
      @Nullable FactDefinition stored,
      boolean mayUpgrade,
      List<Refused> obstacles)
      throws SQLException {
    if (stored == null || !stored.plan().hasKey(key)) {
      return compile(query, false, obstacles);
    }
    return stored.identity().hasText()
        ? planByText(query, stored, mayUpgrade, obstacles)
        : planWithoutText(query, stored, mayUpgrade, obstacles);
  }

  private Optional<PlannedFact> planByText(
      WholeQuery query, FactDefinition stored, boolean mayUpgrade, List<Refused> obstacles)
      throws SQLException {
    Optional<PlannedFact> kept = keepIfSameText(stored, identity(query));
    if (kept.isPresent() && !isReplaced(kept.get(), mayUpgrade)) {
      return kept;
    }
    List<Refused> found = new ArrayList<>();
    Optional<PlannedFact> fresh = compile(query, false, found);
    if (kept.isPresent()) {
      // An outdated plan runs on if today's compiler refuses its query.
      return fresh.or(() -> kept);
    }
    obstacles.addAll(found);
    if (fresh.isEmpty() || goesOn(stored, fresh.get())) {
      return fresh;
    }
    return choose(keepIfMeansTheSame(query, stored, fresh.get()), fresh.get(), mayUpgrade);
  }

  /** For a fact of format 1 or 2. Only compiling its query shows whether its plan still fits. */
  private Optional<PlannedFact> planWithoutText(
      WholeQuery query, FactDefinition stored, boolean mayUpgrade, List<Refused> obstacles)
      throws SQLException {
    Identity identity = identity(query);
    FactDefinition known = new RecoveredText(schema).addTo(stored, identity);
    Optional<PlannedFact> kept = keepIfSameText(known, identity);
    List<Refused> found = new ArrayList<>();
    PlannedFact fresh = compile(query, false, found).orElse(null);
    obstacles.addAll(found);
    if (fresh == null) {
      return Optional.empty();
    } else if (kept.isPresent() && !fresh.definition().plan().followsACollation()) {
      return kept;
    }
    boolean textless = !known.identity().hasText();
    // Format 2 gave every query a finish, so the stored plan is also compared with such a one.
    if (goesOn(stored, fresh)
        || (textless
            && compile(query, true, new ArrayList<>())
                .filter(same -> goesOn(stored, same))
                .isPresent())) {
      // The stored plan is preferred: the new one checks for overflow, so its views could start to
      // fail on totals that they have shown until now.
      return choose(textless ? keep(stored, identity, false) : Optional.empty(), fresh, mayUpgrade);
    }
    boolean sameQuery =
        kept.isPresent()
            || (textless && new Meanings(stored).areThoseOf(new Meanings(fresh.definition())));
    if (sameQuery) {
      return choose(keep(known, identity, true), fresh, mayUpgrade);
    }
    return choose(
        textless ? Optional.empty() : keepIfMeansTheSame(query, known, fresh), fresh, mayUpgrade);
  }

  private static Optional<PlannedFact> choose(
      Optional<PlannedFact> kept, PlannedFact fresh, boolean mayUpgrade) {
    return Optional.of(kept.filter(old -> !isReplaced(old, mayUpgrade)).orElse(fresh));
  }

  /** Replacing a plan rebuilds its fact, so even an outdated one waits until that is allowed. */
  private static boolean isReplaced(PlannedFact kept, boolean mayUpgrade) {
    return mayUpgrade && kept.definition().identity().outdated();
  }

  private Optional<PlannedFact> keepIfSameText(FactDefinition stored, Identity now)
      throws SQLException {
    return stored.identity().text().equals(now.text())
        ? keep(stored, now.withColumnsOf(stored.identity()), false)
        : Optional.empty();
  }

  /**
   * The stored plan, ready to run. It is empty if the query's columns have changed too much for it.
   * Only this method marks a plan as outdated, and a plan keeps that mark until it is replaced.
   *
   * @param differs whether today's plan of the same query can give other results
   */
  private Optional<PlannedFact> keep(FactDefinition stored, Identity now, boolean differs)
      throws SQLException {
    Identity was = stored.identity();
    boolean fits =
        was.hasFormulasAndCollationsOf(now)
            && (was.hasTypesOf(now) || stored.plan().computesNothing())
            // A plan for a varchar casts to one to compare, and would lose Unicode characters.
            && (was.hasKindsOfTextOf(now) || stored.plan().comparesNothing())
            // A plan for a NOT NULL column has no count of values, and would show 0 for a NULL sum.
            && (was.hasNullsOf(now) || stored.plan().finish() == null);
    Identity identity = was.outdated() || differs ? now.asOutdated() : now;
    return fits ? new StoredPlan(this, stored.identifiedAs(identity)).bind() : Optional.empty();
  }

  private Optional<PlannedFact> keepIfMeansTheSame(
      WholeQuery query, FactDefinition stored, PlannedFact fresh) throws SQLException {
    FactDefinition now = fresh.definition();
    FactDefinition before = compileAgain(query, stored.identity().text()).orElse(null);
    // The old text cannot be compared if its own meaning has changed since it was stored, as when a
    // view was altered, or a table under a star got a column.
    if (before == null
        || !stored.identity().hasFormulasAndCollationsOf(before.identity())
        || !before.identity().withColumnsOf(stored.identity()).equals(before.identity())) {
      return Optional.empty();
    }
    // A new name for a column is no new plan. The file's `renamed` decides what becomes of its
    // history.
    Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    pair(before.fields(), now.fields(), names);
    pair(before.finishColumns(), now.finishColumns(), names);
    UnaryOperator<String> rename = name -> names.getOrDefault(name, name);
    if (!DefinitionChanges.between(before.renamed(rename), now).isEmpty()) {
      return Optional.empty();
    }
    // Earlier releases ignored collations, so such a plan keeps 'a' and 'A' apart.
    boolean differs = now.plan().followsACollation() && !stored.plan().followsACollation();
    return keep(stored.renamed(rename), now.identity(), differs);
  }

  private Optional<FactDefinition> compileAgain(WholeQuery today, String text) throws SQLException {
    try {
      return compile(today.withText(text), false, new ArrayList<>()).map(PlannedFact::definition);
    } catch (Refused e) {
      return Optional.empty();
    }
  }

  private static void pair(List<Field> before, List<Field> now, Map<String, String> names) {
    for (int i = 0; i < Math.min(before.size(), now.size()); i++) {
      names.put(before.get(i).name(), now.get(i).name());
    }
  }

  static boolean goesOn(FactDefinition stored, PlannedFact now) {
    return DefinitionChanges.between(stored, now.definition()).isEmpty();
  }

  private Optional<PlannedFact> compile(
      WholeQuery query, boolean alwaysFinish, List<Refused> obstacles) throws SQLException {
    Compiler.Compiled compiled =
        key.isEmpty()
            ? compiler().compile(query, alwaysFinish)
            : compiler().compileKeyed(query, key);
    obstacles.addAll(compiled.obstacles());
    List<InputQuery> inputs = resolve(compiled.inputs(), obstacles);
    Node node = compiled.node();
    return node == null || !obstacles.isEmpty()
        ? Optional.empty()
        : Optional.of(
            PlannedFact.of(
                new FactDefinition(
                    table, identity(query), FactDefinition.TRANSLATED, List.of(), node),
                inputs));
  }

  Compiler compiler() {
    return new Compiler(schema, warehouse);
  }

  List<InputQuery> resolve(List<TableTotals> inputs, List<Refused> obstacles) throws SQLException {
    List<InputQuery> resolved = new ArrayList<>();
    for (TableTotals input : inputs) {
      resolved.add(new InputResolver(sql, schema, warehouse, input, obstacles).resolve(table));
    }
    return resolved;
  }

  private Identity identity(WholeQuery query) throws SQLException {
    Map<String, Identity.Declared> columns = new TreeMap<>();
    for (TableUse use : TableUse.in(query)) {
      SourceTable found = schema.findIfThere(use.table()).orElse(null);
      if (found == null) {
        continue;
      }
      Set<SourceColumn> named = new LinkedHashSet<>(use.namedIn(found));
      named.addAll(use.columnsOf(found, sql));
      for (SourceColumn column : named) {
        String formula =
            column.computed()
                ? new Catalog(sql).formula(found.objectId(), column).orElse("")
                : null;
        columns.put(
            Identity.key(use.table(), column.name()),
            new Identity.Declared(
                schema.typeOf(found, column).toString(),
                column.nullable(),
                column.collation(),
                formula));
      }
    }
    for (WholeQuery.Named named : query.named()) {
      columns.put(
          Identity.key(named.name(), "*"), Identity.standingFor(Printer.print(named.query())));
    }
    if (query.namesTheClock()) {
      columns.put(
          Identity.ZONE,
          Identity.standingFor(
              Optional.ofNullable(query.query().session().zone()).or(schema::timeZone).orElse("")));
    }
    return new Identity(Printer.print(query.query()), columns, false);
  }
}
