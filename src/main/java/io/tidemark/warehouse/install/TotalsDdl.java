package io.tidemark.warehouse.install;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.Sources;
import io.tidemark.ir.FactSettings;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Version;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.TotalsMatch;
import io.tidemark.warehouse.fact.TotalsTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Keeps the table of {@code current: table} in step with its fact. */
record TotalsDdl(Sql sql, Script script) {
  /** The key of a clustered index has at most 900 bytes and, in older versions, 16 columns. */
  private static final int INDEXED_CHARACTERS = 450;

  private static final int INDEXED_COLUMNS = 16;

  /** The room that any other type takes at most, in characters of two bytes. */
  private static final int FIXED_CHARACTERS = 9;

  /**
   * Alters the table, and fills it anew.
   *
   * @param held the earlier versions that may have totals
   * @param exists whether the warehouse has it now
   */
  void rework(
      FactDdl.Change change,
      FactTable fact,
      List<Version> held,
      FactSettings settings,
      boolean exists)
      throws SQLException {
    TableShape shape = change.shape();
    String index = shape.indexName("Tidemark_Totals_");
    TotalsMatch match = new TotalsMatch(fact.in(shape));
    if (exists) {
      script.add(script.setup().dropIndex(shape, index));
      if (script.setup().hasIndex(sql, shape, match.indexName())) {
        script.add(script.setup().dropIndex(shape, match.indexName()));
      }
    }
    script.addAll(change.statements());
    for (Version version : held) {
      script.addAll(new TotalsTable(fact.of(version), shape, settings.of(version)).refill());
    }
    script.addAll(new TotalsTable(fact, shape, settings).refill());
    if (fact.definition().plan().hasKey()) {
      script.add(uniqueIndex(index, fact.in(shape), held, settings));
      return;
    }
    match.createIndex(settings.bySource()).ifPresent(script::add);
    List<String> keys = indexed(fact.in(shape), settings.bySource());
    if (!keys.isEmpty()) {
      script.add(
          "CREATE %s %s ON %s (%s)"
              .formatted(
                  script.setup().mainIndex(), index, shape.quoted(), String.join(", ", keys)));
    }
  }

  /** Adds the index on the hash if it is missing, for a table that needs no other change. */
  void restoreIndex(FactTable totals, FactSettings settings) throws SQLException {
    TotalsMatch match = new TotalsMatch(totals);
    if (match.lacksIndex(sql)) {
      match.createIndex(settings.bySource()).ifPresent(script::add);
    }
  }

  private static String uniqueIndex(
      String name, FactTable table, List<Version> held, FactSettings settings) {
    TableShape shape = table.shape();
    String columns =
        Stream.concat(
                table.definition().plan().keyNames().stream(),
                Sources.columns(settings.bySource()).stream())
            .map(shape::quoted)
            .collect(joining(", "));
    // Rows of an earlier version without this key stay until the rebuild, so the index skips them.
    String only =
        held.stream()
            .filter(each -> !each.asStored().plan().hasKey(table.definition().plan().keyNames()))
            .map(Version::number)
            .max(Comparator.naturalOrder())
            .map(last -> " WHERE %s > %s".formatted(shape.quoted(Version.COLUMN), last))
            .orElse("");
    return "CREATE UNIQUE INDEX %s ON %s (%s)%s".formatted(name, shape.quoted(), columns, only);
  }

  /**
   * The columns of the main index. Texts that could outgrow it are left out, since that would fail
   * a publish.
   */
  private static List<String> indexed(FactTable table, boolean bySource) {
    List<String> keys = new ArrayList<>();
    int room = INDEXED_CHARACTERS;
    for (String source : Sources.columns(bySource)) {
      // First, so that no source's publish meets the rows that another has locked.
      keys.add(table.shape().quoted(source));
      room -= Sources.LONGEST_NAME;
    }
    for (Field dimension : table.definition().dimensions()) {
      ValueType type = table.storedType(dimension);
      int width = type.kind() == ValueType.Kind.TEXT ? type.size() : FIXED_CHARACTERS;
      if (width > 0 && width <= room && keys.size() < INDEXED_COLUMNS) {
        keys.add(table.shape().quoted(dimension.name()));
        room -= width;
      }
    }
    return keys;
  }

  /**
   * Adds an index on the audit id if none can seek by it, since each publish reads its rows back.
   */
  void indexByAudit(FactTable fact, boolean factExists) throws SQLException {
    boolean seeks =
        factExists
            ? script.setup().seeksBy(sql, fact.shape(), AuditTable.ID)
            : script.setup().indexByAuditSeeks();
    if (!seeks) {
      script.add(script.setup().seekingIndex(fact.shape().quoted(), fact.auditId()));
    }
  }
}
