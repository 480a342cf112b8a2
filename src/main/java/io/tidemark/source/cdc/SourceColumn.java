package io.tidemark.source.cdc;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Dialect;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column as the source's catalog has it.
 *
 * @param type the name of its system type
 * @param maxLength in bytes; -1 for a {@code (max)} type
 * @param masked whether this login would read a mask in place of its values
 */
public record SourceColumn(
    String name,
    int id,
    String type,
    int maxLength,
    int precision,
    int scale,
    @Nullable String collation,
    boolean nullable,
    boolean computed,
    boolean masked) {

  /** The safe way to alter a captured table. An online rebuild can halt capture with 18773. */
  public static final String ALTER_WITHOUT_CDC =
      "Turn CDC off for the table first, rebuild its clustered index or heap offline, and then run"
          + " `tidemark enable --apply` and `tidemark resync`.";

  static String quoted(Dialect dialect, List<SourceColumn> columns) {
    return columns.stream().map(column -> dialect.quote(column.name())).collect(joining(", "));
  }

  SourceColumn unmasked() {
    return new SourceColumn(
        name, id, type, maxLength, precision, scale, collation, nullable, computed, false);
  }

  /** CDC leaves such a value out of an update's before-image, unless the update changed it. */
  public boolean isMax() {
    return maxLength == -1;
  }

  public boolean isUnicode() {
    return type.equals("nchar") || type.equals("nvarchar");
  }

  /** CDC records no reliable before-image of these. */
  public boolean isLegacyLargeObject() {
    return type.equals("xml") || (!isMax() && List.of("text", "ntext", "image").contains(type));
  }

  public boolean hasTypeOf(SourceColumn other) {
    return type.equals(other.type)
        && maxLength == other.maxLength
        && precision == other.precision
        && scale == other.scale
        && Objects.equals(collation, other.collation);
  }
}
