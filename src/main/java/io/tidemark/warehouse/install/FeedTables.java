package io.tidemark.warehouse.install;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.tidemark.delta.Index;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.Layer;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.control.ChangeArchive;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.state.KeptTable;
import io.tidemark.warehouse.state.StagingTable;
import io.tidemark.warehouse.state.WorkTables;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gives one feed's facts their staging and hidden tables, and drops those that none uses any more.
 */
final class FeedTables {
  private final FeedRegistration.Context context;
  private final Script script;
  private final Dialect dialect;
  private final String feed;

  /** Each fact's tables by the fact's id, as they will be after the script's statements so far. */
  private final Map<Integer, User> users = new TreeMap<>();

  /** The ids of the tables that the script creates. */
  private final Set<Integer> created = new HashSet<>();

  /** A fact and its tables. */
  private final class User {
    final FactDefinition fact;
    final SortedMap<Integer, KeptTable> tables;
    final boolean closed;
    final boolean shares;
    private final Map<List<Integer>, TableContents> contents = new HashMap<>();

    User(FactDefinition fact, SortedMap<Integer, KeptTable> tables, boolean closed) {
      this.fact = fact;
      this.tables = tables;
      this.closed = closed;
      this.shares = !closed && TableContents.canBeShared(fact);
    }

    /**
     * The table numbers of each of its {@linkplain TableContents#unitsOf units} with these
     * contents.
     */
    List<List<Integer>> holding(TableContents wanted) {
      return TableContents.unitsOf(fact).stream()
          .filter(unit -> shares && tables.keySet().containsAll(unit))
          .filter(unit -> wanted.equals(contents.computeIfAbsent(unit, this::contentsOf)))
          .toList();
    }

    private TableContents contentsOf(List<Integer> unit) {
      return TableContents.of(
          dialect, fact, unit, number -> table(number).layout(), number -> table(number).id());
    }

    KeptTable table(int number) {
      return requireNonNull(tables.get(number));
    }
  }

  FeedTables(FeedRegistration.Context context, String feed, List<StoredFact> stored) {
    this.context = context;
    this.script = context.script;
    this.dialect = context.sql.dialect();
    this.feed = feed;
    for (StoredFact fact : stored) {
      users.put(
          fact.id(),
          new User(fact.definition(), fact.workTables().byNumber(), fact.closing() != null));
    }
  }

  void release(StoredFact fact) {
    users.remove(fact.id());
    Set<Integer> stillUsed =
        users.values().stream()
            .flatMap(user -> user.tables.values().stream())
            .map(KeptTable::id)
            .collect(toSet());
    fact.workTables()
        .only(id -> !stillUsed.contains(id))
        .names()
        .forEach(table -> script.add("DROP TABLE IF EXISTS " + table));
    script.add("DELETE FROM tidemark.Input WHERE FactID = " + fact.id());
  }

  WorkTables provide(int factId, FactDefinition fact, boolean closed) throws SQLException {
    User user = new User(fact, new TreeMap<>(), closed);
    users.put(factId, user);
    Map<Integer, StagingTable.Layout> layouts = StagingTable.Layout.ofAll(fact);
    IntFunction<StagingTable.Layout> layoutOf = number -> requireNonNull(layouts.get(number));
    for (List<Integer> unit : TableContents.unitsOf(fact)) {
      TableContents contents =
          TableContents.of(dialect, fact, unit, layoutOf, number -> user.table(number).id());
      List<KeptTable> shared =
          user.shares && contents.tables().get(0).layout().hidden() ? find(contents) : List.of();
      for (int i = 0; i < unit.size(); i++) {
        int number = unit.get(i);
        KeptTable table =
            register(
                factId, number, shared.isEmpty() ? null : shared.get(i), layoutOf.apply(number));
        user.tables.put(number, table);
        if (shared.isEmpty()) {
          create(number, table, contents.tables().get(i).indexes());
        }
      }
    }
    return new WorkTables(user.tables);
  }

  private List<KeptTable> find(TableContents contents) throws SQLException {
    for (User user : users.values()) {
      for (List<Integer> unit : user.holding(contents)) {
        List<KeptTable> tables = unit.stream().map(user::table).toList();
        Set<Integer> older =
            tables.stream().map(KeptTable::id).filter(id -> !created.contains(id)).collect(toSet());
        if (tables.stream().noneMatch(this::servesAClosedFact)
            && !isAnyLost(new WorkTables(user.tables).only(older::contains).names())) {
          return tables;
        }
      }
    }
    return List.of();
  }

  /** Such a table may still have purged rows, which a new fact must not get. */
  private boolean servesAClosedFact(KeptTable table) {
    return users.values().stream()
        .anyMatch(user -> user.closed && user.tables.containsValue(table));
  }

  /** Whether any of these was there before the script. */
  boolean hasOlder(WorkTables tables) {
    return !created.containsAll(tables.ids());
  }

  boolean isAnyLost(List<TableName> tables) throws SQLException {
    for (TableName table : tables) {
      if (TableShape.locate(context.sql, table).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  void createForArchive() {
    create(0, register(null, 0, null, ChangeArchive.LAYOUT), List.of());
  }

  private KeptTable register(
      @Nullable Integer fact, int number, @Nullable KeptTable shared, StagingTable.Layout layout) {
    int id = context.nextInputId();
    script.add(
        "INSERT INTO tidemark.Input (InputID, Pipeline, FactID, Layout, TableID, LayerTable) VALUES (%s, %s, %s, %s, %s, %s)"
            .formatted(
                id,
                dialect.literal(feed),
                fact == null ? "NULL" : fact,
                dialect.literal(Definitions.toJson(layout)),
                shared == null ? "NULL" : shared.id(),
                Layer.fills(number) ? number : "NULL"));
    return shared == null ? new KeptTable(id, layout) : shared;
  }

  private void create(int number, KeptTable table, List<Index> indexes) {
    created.add(table.id());
    if (!Layer.fills(number)) {
      script.addAll(WarehouseDialect.of(dialect).createStaging(table.staging()));
    }
    if (table.layout().hidden()) {
      script.addAll(HiddenTableDdl.create(dialect, table.hidden(), indexes, Layer.fills(number)));
    }
  }
}
