package io.tidemark.warehouse.control;

import static io.tidemark.model.TidemarkException.notInitialized;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import io.tidemark.ir.Closing;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.FactSettings;
import io.tidemark.ir.StoredForm;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.state.KeptTable;
import io.tidemark.warehouse.state.StagingTable;
import io.tidemark.warehouse.state.WorkTables;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the warehouse stores about one pipeline's facts and staging tables. */
public record Definitions(Sql sql, String feed) {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

  /**
   * A row of {@code tidemark.Input}, which says that a fact uses a table.
   *
   * @param fact 0 for the archive
   * @param ofLayer the number that a layer's table has in the plan; null for an input's
   * @param id the table's id. For a shared table, it is that of the row which first used it.
   */
  private record Use(int fact, @Nullable Integer ofLayer, int id, String layout) {
    KeptTable table() {
      return new KeptTable(id, fromJson(layout, StagingTable.Layout.class));
    }
  }

  public List<StoredFact> facts() throws SQLException {
    return facts(any -> true);
  }

  /** Parses only the wanted facts, since a definition takes a while to parse. */
  private List<StoredFact> facts(Predicate<TableName> wanted) throws SQLException {
    List<Use> all = uses();
    List<StoredFact> facts = new ArrayList<>();
    List<Optional<StoredFact>> rows =
        sql.list(
            "SELECT * FROM tidemark.Fact WHERE Pipeline = ? ORDER BY FactID",
            row ->
                wanted.test(new TableName(row.getString("TableSchema"), row.getString("TableName")))
                    ? Optional.of(fact(row, all))
                    : Optional.empty(),
            feed);
    for (StoredFact fact : rows.stream().flatMap(Optional::stream).toList()) {
      facts.add(
          fact.settings().version() == 1
              ? fact
              : fact.withPast(new VersionTable(sql, fact.id()).all()));
    }
    return facts;
  }

  private static StoredFact fact(ResultSet row, List<Use> all) throws SQLException {
    int id = row.getInt("FactID");
    String settings = Format.added(row, "Settings", String.class);
    String closing = Format.added(row, "Closing", String.class);
    OffsetDateTime reached = Format.added(row, "ReachedTime", OffsetDateTime.class);
    return new StoredFact(
        id,
        definition(row.getString("Definition")),
        StoredFact.State.valueOf(row.getString("State")),
        tablesOf(id, all),
        settings == null ? FactSettings.NONE : fromJson(settings, FactSettings.class),
        closing == null ? null : closing(closing),
        Format.added(row, "SetAsideRows", Long.class),
        Format.added(row, "Source", String.class),
        List.of(),
        new StoredFact.Standing(
            Values.instant(row, "LoadedTime"),
            reached == null ? null : reached.toInstant(),
            Optional.ofNullable(Format.added(row, "ReachedLSN", String.class))
                .map(Lsn::parse)
                .orElse(Lsn.ZERO),
            Format.added(row, "AwaitsRebuild", Integer.class) != null,
            Objects.requireNonNullElse(Format.added(row, "Closes", Integer.class), 0)));
  }

  private static WorkTables tablesOf(int fact, List<Use> all) {
    SortedMap<Integer, KeptTable> tables = new TreeMap<>();
    int inputs = 0;
    for (Use use : all) {
      if (use.fact() == fact) {
        tables.put(use.ofLayer() == null ? inputs++ : use.ofLayer(), use.table());
      }
    }
    return new WorkTables(tables);
  }

  private static Closing closing(String json) {
    return fromJson(json, JsonNode.class).has("bound")
        ? fromJson(json, Closing.class)
        : fromJson(json, Closing.OfFormat2.class).closing();
  }

  public StoredFact fact(TableName table) throws SQLException {
    return facts(table::matches).stream()
        .findFirst()
        .orElseThrow(() -> notInitialized(table.toString()));
  }

  /** How many sources have ever closed the fact, and so use its {@code _AfterClose}. */
  public static long countClosed(Sql sql, TableName fact) throws SQLException {
    return sql.number(
        "SELECT COUNT(SetAsideRows) FROM tidemark.Fact WHERE LOWER(TableSchema) = LOWER(?) AND"
            + " LOWER(TableName) = LOWER(?)",
        fact.schema(),
        fact.name());
  }

  /** A value that changes whenever a fact is changed in a way that a running job must notice. */
  public List<String> revision() throws SQLException {
    return sql.list(
        "SELECT FactID, Settings, Closing, State FROM tidemark.Fact WHERE Pipeline = ? ORDER BY"
            + " FactID",
        row -> row.getInt(1) + row.getString(2) + row.getString(3) + row.getString(4),
        feed);
  }

  /** The facts whose views are still those of format 1. */
  public List<TableName> withOlderViews() throws SQLException {
    return sql.list(
        "SELECT TableSchema, TableName FROM tidemark.Fact WHERE Pipeline = ? AND Settings IS NULL",
        row -> new TableName(row.getString(1), row.getString(2)),
        feed);
  }

  public void setClosing(int fact, @Nullable Closing closing, long setAsideRows)
      throws SQLException {
    sql.update(
        "UPDATE tidemark.Fact SET Closing = ?, SetAsideRows = ? WHERE FactID = ?",
        closing == null ? null : toJson(closing),
        setAsideRows,
        fact);
  }

  /** From now on, the job tells this fact's purges from its other changes. */
  public void announceClose(int fact) throws SQLException {
    sql.update("UPDATE tidemark.Fact SET Closes = 0 WHERE FactID = ? AND Closes IS NULL", fact);
  }

  /** The facts for which a close has been announced. */
  public Set<Integer> closing() throws SQLException {
    return Set.copyOf(
        sql.list(
            "SELECT FactID FROM tidemark.Fact WHERE Pipeline = ? AND" + " Closes IS NOT NULL",
            row -> row.getInt(1),
            feed));
  }

  public void setCloses(int fact, int closes) throws SQLException {
    sql.update("UPDATE tidemark.Fact SET Closes = ? WHERE FactID = ?", closes, fact);
  }

  /**
   * Records that the live ones among these facts have reached the mark.
   *
   * <p>That is kept in each fact's row, since readers of its history have no right to the
   * pipeline's. The rows are picked by id, or SQL Server would wait for those that other sources
   * have locked.
   */
  public void reach(Collection<Integer> facts, Mark mark) throws SQLException {
    if (!facts.isEmpty()) {
      sql.update(
          "UPDATE tidemark.Fact SET ReachedTime = ?, ReachedLSN = ? WHERE FactID IN (%s) AND State = 'LIVE'"
              .formatted(facts.stream().map(String::valueOf).collect(joining(", "))),
          mark.reached(),
          mark.lsn().toString());
    }
  }

  public void countSetAside(int fact, long rows) throws SQLException {
    sql.update(
        "UPDATE tidemark.Fact SET SetAsideRows = SetAsideRows + ? WHERE FactID = ?", rows, fact);
  }

  /** How many rows have been set aside, for all facts together. */
  public long setAsideRows() throws SQLException {
    return sql.number("SELECT SUM(SetAsideRows) FROM tidemark.Fact WHERE Pipeline = ?", feed);
  }

  /** Every staging table of the pipeline, by its id. */
  public Map<Integer, StagingTable> stagingTables() throws SQLException {
    return uses().stream()
        .filter(use -> use.ofLayer() == null)
        .map(use -> use.table().staging())
        .distinct()
        .collect(Collectors.toMap(StagingTable::id, table -> table));
  }

  /** The ids of the tables that any pipeline's other facts use. */
  public static Set<Integer> usedBesides(Sql sql, int fact) throws SQLException {
    return Set.copyOf(
        sql.list(
            "SELECT COALESCE(TableID, InputID) FROM tidemark.Input WHERE FactID <> ?",
            row -> row.getInt(1),
            fact));
  }

  public void setState(int fact, StoredFact.State state) throws SQLException {
    sql.update("UPDATE tidemark.Fact SET State = ? WHERE FactID = ?", state.name(), fact);
  }

  /** Makes the fact live. Its first load is recorded, since the fact has no history before that. */
  public void setLoaded(int fact, Mark mark, long lastAuditId) throws SQLException {
    sql.update(
        "UPDATE tidemark.Fact SET State = 'LIVE', AwaitsRebuild = NULL WHERE FactID = ?", fact);
    reach(List.of(fact), mark);
    new Absences(sql, feed).factIsLoaded(fact, mark, lastAuditId);
    sql.update(
        "UPDATE tidemark.Fact SET LoadedTime = ?, LoadedAuditID = ? WHERE FactID = ? AND LoadedTime"
            + " IS NULL",
        mark.time(),
        lastAuditId,
        fact);
  }

  private List<Use> uses() throws SQLException {
    return sql.list(
        "SELECT * FROM tidemark.Input WHERE Pipeline = ? ORDER BY InputID",
        row ->
            new Use(
                row.getInt("FactID"),
                Format.added(row, "LayerTable", Integer.class),
                Objects.requireNonNullElse(
                    Format.added(row, "TableID", Integer.class), row.getInt("InputID")),
                row.getString("Layout")),
        feed);
  }

  public static String toJson(Object value) {
    return JSON.valueToTree(value).toString();
  }

  static <T> T fromJson(String json, Class<T> type) {
    try {
      return JSON.readValue(json, type);
    } catch (JsonProcessingException e) {
      throw damaged(e);
    }
  }

  static FactDefinition definition(String json) {
    try {
      return StoredForm.read(json);
    } catch (JsonProcessingException e) {
      throw damaged(e);
    }
  }

  private static TidemarkException damaged(JsonProcessingException e) {
    return new TidemarkException(
        ErrorCode.DATABASE_ERROR,
        "A definition in tidemark.Fact, tidemark.FactVersion or tidemark.Input is damaged; restore"
            + " it from a backup. "
            + e.getOriginalMessage(),
        e);
  }
}
