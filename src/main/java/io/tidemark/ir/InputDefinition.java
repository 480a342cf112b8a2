package io.tidemark.ir;

import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a fact takes from one source table. A row's key is its join keys and then its dimensions.
 * The warehouse stores this as JSON, so the component names are a stored format.
 *
 * @param where in canonical form, or empty
 * @param joinKeys for the fact's own table, the keys of all parents in turn
 * @param measures for a parent, the count of its rows
 * @param columns the source columns that the expressions use
 */
public record InputDefinition(
    TableName source,
    String where,
    List<Field> joinKeys,
    List<Field> dimensions,
    List<Field> measures,
    List<UsedColumn> columns) {

  /** A named expression, in canonical form. */
  public record Field(String name, String expression, ValueType type) {}

  /** A text that is not {@code unicode} holds only the characters of one code page. */
  public record UsedColumn(String name, ValueType type, boolean nullable, boolean unicode) {}

  public List<Field> keys() {
    return Stream.concat(joinKeys.stream(), dimensions.stream()).toList();
  }
}
