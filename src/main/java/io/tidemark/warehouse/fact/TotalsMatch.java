package io.tidemark.warehouse.fact;

import io.tidemark.config.Sources;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.dialect.SetupDialect;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.dialect.WarehouseDialect.Hashed;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds the row of a table of totals that has the key of a signed row {@code d}. It works for keys
 * of any length, and for keys with NULLs.
 */
public record TotalsMatch(FactTable table) {
  private static final ValueType SOURCE = ValueType.text(Sources.LONGEST_NAME);

  public String indexName() {
    return table.shape().indexName("Tidemark_Hash_");
  }

  /** Whether a publish finds the rows by an index on their hash, and not on their keys. */
  private boolean needsIndex() {
    return SetupDialect.of(table.shape().dialect()).indexesExpressions()
        && !table.definition().plan().hasKey()
        && !table.definition().dimensions().isEmpty();
  }

  public boolean lacksIndex(Sql sql) throws SQLException {
    return needsIndex()
        && !SetupDialect.of(sql.dialect()).hasIndex(sql, table.shape(), indexName());
  }

  public Optional<String> createIndex(boolean bySource) {
    return ownHash(bySource)
        .filter(any -> needsIndex())
        .map(
            hash ->
                "CREATE INDEX %s ON %s (%s)".formatted(indexName(), table.shape().quoted(), hash));
  }

  /** Empty for a grand total. */
  private Optional<String> ownHash(boolean bySource) {
    return hash(this::own, bySource ? Optional.of(column(Sources.COLUMN)) : Optional.empty());
  }

  String sameKey() {
    List<String> same = new ArrayList<>();
    Optional<String> source = Optional.ofNullable(table.owner().get(Sources.COLUMN));
    hash(this::signed, source)
        .ifPresent(hash -> same.add(ownHash(source.isPresent()).orElseThrow() + " = " + hash));
    source.ifPresent(name -> same.add(warehouse().isSame(column(Sources.COLUMN), name)));
    for (Field dimension : table.definition().dimensions()) {
      same.add(warehouse().isSame(own(dimension), signed(dimension)));
      if (table.isText(dimension)) {
        // The test above is exact. This one is redundant, but lets the server use the column's
        // index.
        same.add(
            warehouse()
                .isSame(column(dimension.name()), warehouse().inTableCollation(signed(dimension))));
      }
    }
    FactTable ofAnySource = new FactTable(table.definition(), table.shape(), null, table.version());
    return ofAnySource.own(same.isEmpty() ? "1 = 1" : String.join(" AND ", same));
  }

  private Optional<String> hash(Function<Field, String> key, Optional<String> source) {
    List<Hashed> keys = new ArrayList<>();
    for (Field dimension : table.definition().dimensions()) {
      keys.add(new Hashed(key.apply(dimension), table.storedType(dimension), false));
    }
    if (keys.isEmpty()) {
      return Optional.empty();
    }
    source.ifPresent(
        name -> keys.add(new Hashed(table.shape().dialect().asKey(name, SOURCE), SOURCE, false)));
    return Optional.of(warehouse().keyHash(keys));
  }

  private String own(Field dimension) {
    return table.shape().dialect().asKey(column(dimension.name()), table.storedType(dimension));
  }

  private String column(String name) {
    return table.shape().quoted() + "." + table.shape().quoted(name);
  }

  private String signed(Field dimension) {
    return "d.k" + table.definition().dimensions().indexOf(dimension);
  }

  private WarehouseDialect warehouse() {
    return WarehouseDialect.of(table.shape().dialect());
  }
}
