package io.tidemark.model;

import io.tidemark.model.InputDefinition.Field;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a fact table holds. The warehouse stores this as JSON.
 *
 * @param inputs the fact's own table, then each parent that it joins
 */
public record FactDefinition(TableName table, List<InputDefinition> inputs) {
  public List<Field> dimensions() {
    return inputs.stream().flatMap(input -> input.dimensions().stream()).toList();
  }

  public List<Field> measures() {
    return inputs.get(0).measures();
  }

  public List<Field> fields() {
    return Stream.concat(dimensions().stream(), measures().stream()).toList();
  }

  public boolean joins() {
    return inputs.size() > 1;
  }

  /** Where the join keys for input number {@code parent} start among those of the first input. */
  public int joinKeyOffset(int parent) {
    return inputs.subList(1, parent).stream().mapToInt(input -> input.joinKeys().size()).sum();
  }
}
