package io.tidemark.warehouse.control;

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
  public static ViewShape of(List<String> columns, String definitions) {
    return new ViewShape(
        columns, UUID.nameUUIDFromBytes(definitions.getBytes(StandardCharsets.UTF_8)).toString());
  }

  public static Optional<ViewShape> stored(Sql sql, StoredFact fact) throws SQLException {
    return sql.first(
            "SELECT * FROM tidemark.Fact WHERE FactID = ?",
            row -> Optional.ofNullable(Format.added(row, "ViewShape", String.class)),
            fact.id())
        .flatMap(json -> json)
        .map(json -> Definitions.fromJson(json, ViewShape.class));
  }
}
