package io.tidemark.warehouse.control;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.FactDefinition;
import io.tidemark.model.Mark;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.dialect.StagingTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What the warehouse stores about one pipeline's facts and staging tables. */
public record Definitions(Sql sql, String pipeline) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** A row of {@code tidemark.Input}. The archive's has the fact 0. */
  private record Staging(int fact, StagingTable table) {}

  public List<StoredFact> facts() throws SQLException {
    List<Staging> all = stagingRows();
    return sql.list(
        "SELECT FactID, Definition, State FROM tidemark.Fact WHERE Pipeline = ? ORDER BY FactID",
        row -> {
          int id = row.getInt(1);
          return new StoredFact(
              id,
              fromJson(row.getString(2), FactDefinition.class),
              StoredFact.State.valueOf(row.getString(3)),
              all.stream().filter(each -> each.fact() == id).map(Staging::table).toList());
        },
        pipeline);
  }

  /** Every staging table of the pipeline, by its id. */
  public Map<Integer, StagingTable> stagingTables() throws SQLException {
    return stagingRows().stream()
        .map(Staging::table)
        .collect(Collectors.toMap(StagingTable::id, table -> table));
  }

  public void setState(int fact, StoredFact.State state) throws SQLException {
    sql.update("UPDATE tidemark.Fact SET State = ? WHERE FactID = ?", state.name(), fact);
  }

  /** The first load is remembered, since the fact has no history before it. */
  public void setLoaded(int fact, Mark mark, long lastAuditId) throws SQLException {
    setState(fact, StoredFact.State.LIVE);
    new Absences(sql, pipeline).factIsLoaded(fact, mark, lastAuditId);
    sql.update(
        "UPDATE tidemark.Fact SET LoadedTime = ?, LoadedAuditID = ? WHERE FactID = ? AND LoadedTime"
            + " IS NULL",
        mark.time(),
        lastAuditId,
        fact);
  }

  private List<Staging> stagingRows() throws SQLException {
    return sql.list(
        "SELECT FactID, InputID, Layout FROM tidemark.Input WHERE Pipeline = ? ORDER BY InputID",
        row ->
            new Staging(
                row.getInt(1),
                new StagingTable(
                    row.getInt(2), fromJson(row.getString(3), StagingTable.Layout.class))),
        pipeline);
  }

  public static String toJson(Object value) {
    return JSON.valueToTree(value).toString();
  }

  private static <T> T fromJson(String json, Class<T> type) {
    try {
      return JSON.readValue(json, type);
    } catch (JsonProcessingException e) {
      throw new TidemarkException(
          ErrorCode.DATABASE_ERROR,
          "A definition in tidemark.Fact or tidemark.Input is damaged; restore it from a backup. "
              + e.getOriginalMessage(),
          e);
    }
  }
}
