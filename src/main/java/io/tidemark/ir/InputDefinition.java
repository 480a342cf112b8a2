package io.tidemark.ir;

import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What a fact takes from one source table: the sums of its measures for each value of its keys.
 *
 * @param where in T-SQL, or empty
 * @param columns the source columns that the expressions read
 */
public record InputDefinition(
    TableName source,
    String where,
    List<Field> keys,
    List<Field> measures,
    List<UsedColumn> columns) {

  /** A column, with its T-SQL if the source computes it from one table. */
  public record Field(String name, String expression, ValueType type) {
    Field named(String other) {
      return new Field(other, expression, type);
    }
  }

  /** A text that is not {@code unicode} holds only the characters of one code page. */
  public record UsedColumn(String name, ValueType type, boolean nullable, boolean unicode) {}

  public List<Field> fields() {
    return Stream.concat(keys.stream(), measures.stream()).toList();
  }

  /** With each of its expressions changed. */
  public InputDefinition respelled(UnaryOperator<String> change) {
    UnaryOperator<List<Field>> all =
        fields ->
            fields.stream()
                .map(f -> new Field(f.name(), change.apply(f.expression()), f.type()))
                .toList();
    return new InputDefinition(
        source, change.apply(where), all.apply(keys), all.apply(measures), columns);
  }

  /**
   * Without the names of its keys and measures, so that equal inputs of two facts compare as equal.
   */
  public InputDefinition anonymous() {
    UnaryOperator<List<Field>> all = fields -> fields.stream().map(f -> f.named("")).toList();
    return new InputDefinition(source, where, all.apply(keys), all.apply(measures), columns);
  }

  /** The key or measure that a plan calls {@code k0..} or {@code m0..}. */
  public Field field(String stored) {
    return (stored.startsWith("k") ? keys : measures).get(Integer.parseInt(stored.substring(1)));
  }

  /**
   * Whether its first measure counts its rows. In a join of format 1 or 2, the first input's may
   * not.
   */
  public boolean countsRows() {
    return measures.get(0).expression().equals("1");
  }
}
