package io.tidemark.warehouse.fact;

import io.tidemark.delta.FinishQuery;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Version;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The rows of each version of a fact, in today's columns.
 *
 * @param today the newest version's rows
 * @param past the earlier versions whose values those columns must hold
 */
public record ShownRows(FactTable today, List<Version> past) {
  /** The type of each of today's columns. Fails if one cannot hold its past values. */
  public List<ValueType> types() {
    List<Field> columns = today.definition().shownColumns();
    List<ValueType> types = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      ValueType type = typeIn(today, i);
      for (Version version : past) {
        int own = version.indexOf(columns.get(i).name());
        if (own >= 0) {
          type = holding(type, typeIn(today.of(version), own), columns.get(i));
        }
      }
      types.add(type);
    }
    return types;
  }

  private ValueType holding(ValueType type, ValueType earlier, Field column) {
    return type.union(earlier)
        .orElseThrow(
            () ->
                new TidemarkException(
                    ErrorCode.DEFINITION_CHANGED,
                    "The column %s of %s cannot hold both its history and values of type %s. Nothing was changed. Give it a new name in the pipeline file, or cast it to the old type."
                        .formatted(column.name(), today.definition().table(), column.type())));
  }

  private static ValueType typeIn(FactTable version, int column) {
    FactDefinition definition = version.definition();
    Field field = definition.shownColumns().get(column);
    Dialect dialect = version.shape().dialect();
    ValueType type;
    if (definition.plan().finish() != null) {
      type = dialect.storable(field.type());
    } else if (column < definition.dimensions().size()) {
      type = version.storedType(field);
    } else {
      type = WarehouseDialect.of(dialect).sumType(version.storedType(field));
    }
    return type.kind() == ValueType.Kind.TEXT ? ValueType.text(0) : type;
  }

  /**
   * The query that a version's views ran over its totals, with the columns {@code c0..}, and {@link
   * FactTable#SOURCE} if it is by source.
   *
   * @param fails whether a group on which the query fails is an error, as in the views. Otherwise
   *     that group is left out.
   * @param plainKeys see {@link FinishQuery}
   */
  public FinishQuery finish(
      Version version, boolean fails, Set<String> plainKeys, boolean bySource) {
    List<String> names = names(version, bySource);
    return new FinishQuery(
        dialect(),
        version.asStored().plan(),
        fails ? today.definition().table() : null,
        version.names().lateMeasures().stream()
                .collect(
                    Collectors.toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)))
            ::contains,
        plainKeys,
        bySource ? FactTable.SOURCE : null,
        names,
        names);
  }

  /** The names of the columns of {@link #finish}. */
  public static List<String> names(Version version, boolean bySource) {
    List<String> names = new ArrayList<>();
    version.names().shown().forEach(any -> names.add("c" + names.size()));
    if (bySource) {
      names.add(FactTable.SOURCE);
    }
    return names;
  }

  /** Each of today's columns, as SQL over a version's {@link #finish}. */
  public List<String> values(Version version) {
    List<Field> columns = today.definition().shownColumns();
    List<ValueType> types = types();
    List<String> values = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      int own = version.indexOf(columns.get(i).name());
      ValueType type = types.get(i);
      if (own >= 0 && typeIn(today.of(version), own).equals(type)) {
        values.add("c" + own);
      } else if (type.kind() == ValueType.Kind.TEXT) {
        values.add(WarehouseDialect.of(dialect()).nullText());
      } else {
        values.add(
            "CAST(%s AS %s)".formatted(own < 0 ? "NULL" : "c" + own, dialect().typeName(type)));
      }
    }
    return values;
  }

  private Dialect dialect() {
    return today.shape().dialect();
  }
}
