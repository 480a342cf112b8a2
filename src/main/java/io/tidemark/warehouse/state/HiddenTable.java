package io.tidemark.warehouse.state;

import static java.util.stream.Collectors.joining;

import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import java.util.List;
import java.util.stream.Stream;

/**
 * A table in which a join keeps the totals of one input, or a layer keeps its totals or its output.
 * Besides its {@link #columns}, each row has a {@code Version}, which says what publish wrote it.
 */
public record HiddenTable(TableName name, List<Column> keys, List<Column> measures) {
  /** A row is found by the hash of its key, since a key may have a NULL, which equals nothing. */
  public static final Column HASH = new Column("KeyHash", ValueType.BIGINT);

  /** For a layer's table, the name of the column that has the hash of a row's partition. */
  public String partition() {
    return keys.get(keys.size() - 1).name();
  }

  /** The keys and their hash. */
  public List<Column> groups() {
    return Stream.concat(keys.stream(), Stream.of(HASH)).toList();
  }

  public List<Column> columns() {
    return Stream.concat(groups().stream(), measures.stream()).toList();
  }

  /** A query for all of the table's rows, with their measures negated. */
  public String negated() {
    return "SELECT %s, %s FROM %s"
        .formatted(
            Column.names(groups()),
            measures.stream()
                .map(measure -> "-%1$s AS %1$s".formatted(measure.name()))
                .collect(joining(", ")),
            name);
  }
}
