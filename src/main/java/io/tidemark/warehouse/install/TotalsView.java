package io.tidemark.warehouse.install;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.Sources;
import io.tidemark.delta.FinishQuery;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.FactSettings;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Version;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.ViewDialect;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.ShownRows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The query behind a fact's views: for each version, its own query over its own rows.
 *
 * @param fact the newest version's rows
 * @param totals the table of totals, if the fact has one
 * @param names the definition's columns, as the warehouse spells them
 * @param order the same names, in the order that the views have
 */
public record TotalsView(
    FactTable fact,
    FactSettings settings,
    List<Version> past,
    @Nullable TableShape totals,
    List<String> names,
    List<String> order) {
  static List<String> namesOf(FactTable fact, Script script, boolean bySource) {
    FactDefinition definition = fact.definition();
    return Stream.concat(
            definition.shownColumns().stream()
                .map(Field::name)
                .map(
                    name ->
                        definition.plan().finish() == null
                            ? fact.shape().nameOf(name)
                            : script.nameFor(name)),
            Sources.columns(bySource).stream().map(fact.shape()::nameOf))
        .toList();
  }

  /** The query that {@code _Current} should have, with the columns {@code c0..} and the source. */
  public static String currentOf(Sql sql, StoredFact stored) throws SQLException {
    FactSettings settings = stored.settings();
    List<String> names = ShownRows.names(stored.newest(), settings.bySource());
    return new TotalsView(
            new FactTable(
                stored.definition(),
                TableShape.of(sql, stored.table()),
                null,
                settings.rowVersion()),
            settings,
            stored.past().stream().map(StoredFact.Past::version).toList(),
            settings.totalsTable() ? TableShape.of(sql, StoredFact.totalsOf(stored.table())) : null,
            names,
            names)
        .current();
  }

  /** The table that {@link #current} reads. */
  TableShape read() {
    return totals == null ? fact.shape() : totals;
  }

  /** The types of its columns, in {@link #order}. */
  List<ValueType> types() {
    List<ValueType> types = new ArrayList<>(shown().types());
    types.add(ValueType.text(0));
    return order.stream().map(name -> types.get(names.indexOf(name))).toList();
  }

  String current() {
    String rows =
        union(
            past.stream().filter(each -> settings.currentVersions().contains(each.number())),
            Long.toString(Long.MAX_VALUE),
            WarehouseDialect.of(dialect()).statementTime(),
            (table, own) ->
                totals == null
                    ? table.totals("1 = 1", own, plainTexts(table))
                    : table.in(totals).storedTotals(own, plainTexts(table.in(totals))));
    if (!settings.guardsLoad()) {
      return rows;
    }
    return ViewDialect.of(dialect())
        .viewUnlessRefused(
            "SELECT * FROM (" + rows + ") a",
            types(),
            "(CASE WHEN NOT EXISTS (SELECT 1 %s AND x.LoadedTime IS NOT NULL) THEN %s END)"
                .formatted(ownRows(), say("has not been loaded yet.")));
  }

  /**
   * The query over those of the fact's rows that meet a condition on {@code f}.
   *
   * @param bound for a source's row {@code x} in {@code tidemark.Fact}, the first audit id that the
   *     condition leaves out
   * @param now the moment that stands for the clock
   */
  String query(String condition, String bound, String now) {
    return union(
        past.stream().filter(each -> fact.of(each).isReadable()),
        bound,
        now,
        (table, own) -> table.totals(condition, own, plainTexts(table)));
  }

  private String union(
      Stream<Version> older,
      String bound,
      String now,
      BiFunction<FactTable, FactSettings, String> totalsOf) {
    if (past.isEmpty()) {
      return new FinishQuery(
              dialect(),
              fact.definition().plan(),
              fact.definition().table(),
              settings::isLate,
              plainTexts(fact).keySet(),
              settings.bySource() ? FactTable.SOURCE : null,
              names,
              order)
          .over(totalsOf.apply(fact, settings), now);
    }
    Version newest = Version.newest(settings.version(), fact.definition(), List.of());
    return Stream.concat(Stream.of(newest), older)
        .map(version -> select(version, now, totalsOf) + " WHERE " + hasTotals(version, bound))
        .collect(joining("\nUNION ALL "));
  }

  private String select(
      Version version, String now, BiFunction<FactTable, FactSettings, String> totalsOf) {
    FactTable table = fact.of(version);
    List<String> values = new ArrayList<>(shown().values(version));
    values.add(FactTable.SOURCE);
    return "SELECT %s FROM (%s) v"
        .formatted(
            order.stream()
                .map(name -> values.get(names.indexOf(name)) + " AS " + dialect().quote(name))
                .collect(joining(", ")),
            shown()
                .finish(version, true, plainTexts(table).keySet(), settings.bySource())
                .over(totalsOf.apply(table, settings.of(version)), now));
  }

  /**
   * The condition that a version has begun, and is not yet empty. It spares the other versions a
   * scan. It also keeps a version without GROUP BY from giving a row when it has no rows to sum.
   */
  String hasTotals(Version version, String bound) {
    String own = "SELECT 1 FROM tidemark.FactVersion e WHERE e.FactID = b.FactID AND e.Version ";
    String begun =
        "NOT EXISTS (%s< %s AND (e.ReplacedAuditID IS NULL OR e.ReplacedAuditID >= b.Bound))"
            .formatted(own, version.number());
    String notEmpty =
        " AND EXISTS (%s= %s AND (e.EmptiedAuditID IS NULL OR e.EmptiedAuditID >= b.Bound))"
            .formatted(own, version.number());
    return "EXISTS (SELECT 1 FROM (SELECT x.FactID, %s AS Bound %s) b WHERE %s%s)"
        .formatted(bound, ownRows(), begun, version.number() < settings.version() ? notEmpty : "");
  }

  /** The FROM and WHERE that find each source's row {@code x} in {@code tidemark.Fact}. */
  String ownRows() {
    TableName table = fact.definition().table();
    return "FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(%s) AND LOWER(x.TableName) = LOWER(%s)"
        .formatted(dialect().literal(table.schema()), dialect().literal(table.name()));
  }

  /** The SQL of a message about the fact. */
  String say(String words) {
    return dialect().literal(fact.definition().table() + " " + words);
  }

  private ShownRows shown() {
    return new ShownRows(fact, past);
  }

  /** The dimensions that the views show as they are stored: {@code p0..} for {@code k0..}. */
  private Map<String, String> plainTexts(FactTable from) {
    Map<String, String> texts = new LinkedHashMap<>();
    List<Field> dimensions = from.definition().dimensions();
    for (int i = 0; i < dimensions.size(); i++) {
      if (settings.plainText() && from.isText(dimensions.get(i))) {
        String column = from.shape().quoted(dimensions.get(i).name());
        texts.put("p" + i, WarehouseDialect.of(dialect()).plainText(column));
      }
    }
    return texts;
  }

  private Dialect dialect() {
    return fact.shape().dialect();
  }
}
