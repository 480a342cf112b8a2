package io.tidemark.ir;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A fact's closed periods. The warehouse stores this as JSON.
 *
 * @param before the keys below this value of the dimension are closed
 * @param name what the user called the latest close
 */
public record Closing(String dimension, String before, @Nullable String name, Checksum checksum) {
  /**
   * For each measure, the sum over the closed keys of its total times a hash of the key. It names
   * its columns, since an edit may take them out of the definition.
   */
  public record Checksum(List<String> dimensions, List<String> measures, List<String> sums) {}

  public ClosedKeys keysIn(FactDefinition fact) {
    return ClosedKeys.of(fact, dimension, before);
  }

  public Closing renamed(UnaryOperator<String> column) {
    return new Closing(
        column.apply(dimension),
        before,
        name,
        new Checksum(
            checksum.dimensions().stream().map(column).toList(),
            checksum.measures().stream().map(column).toList(),
            checksum.sums()));
  }
}
