package io.tidemark.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.tidemark.model.InputDefinition.Field;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a fact table holds. The warehouse stores this as JSON.
 *
 * @param inputs each use of a source table
 * @param query null for {@code from} and {@code join}, whose plan follows from their inputs
 */
public record FactDefinition(
    TableName table,
    List<InputDefinition> inputs,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable FactPlan query) {
  public FactPlan plan() {
    return query == null ? FactPlan.ofStar(inputs) : query;
  }

  public List<Field> dimensions() {
    return plan().dimensions();
  }

  public List<Field> measures() {
    return plan().measures();
  }

  public List<Field> fields() {
    return Stream.concat(dimensions().stream(), measures().stream()).toList();
  }

  /** The columns of a query, or none. */
  public List<Field> queryColumns() {
    return query == null || query.view() == null ? List.of() : query.view().columns();
  }

  public boolean joins() {
    return !plan().joiningBranches().isEmpty();
  }
}
