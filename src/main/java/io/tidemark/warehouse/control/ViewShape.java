package io.tidemark.warehouse.control;

import io.tidemark.ir.InputDefinition;
import io.tidemark.jdbc.Sql;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * What {@code init} last made of a fact's views, for a login that cannot see them. The warehouse
 * stores this as JSON.
 *
 * @param columns in the views' order
 * @param digest of their definitions
 */
public record ViewShape(List<String> columns, String digest) {
  /** The first format that has it. */
  private static final int FORMAT = 3;

  public static ViewShape of(List<String> columns, String definitions) {
    return new ViewShape(
        columns, UUID.nameUUIDFromBytes(definitions.getBytes(StandardCharsets.UTF_8)).toString());
  }

  public static Optional<ViewShape> stored(Sql sql, StoredFact fact) throws SQLException {
    return Format.of(sql) < FORMAT
        ? Optional.empty()
        : sql.first(
            "SELECT ViewShape FROM tidemark.Fact WHERE FactID = ? AND ViewShape IS NOT NULL",
            row -> Definitions.fromJson(row.getString(1), ViewShape.class),
            fact.id());
  }

  /** An earlier release edits a fact, and leaves this as it is. */
  public boolean suits(StoredFact fact) {
    List<InputDefinition.Field> shown = fact.definition().shownColumns();
    return columns.size() == shown.size() + (fact.settings().bySource() ? 1 : 0)
        && shown.stream()
            .allMatch(field -> columns.stream().anyMatch(field.name()::equalsIgnoreCase));
  }
}
