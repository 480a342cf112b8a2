package io.tidemark.ir;

import io.tidemark.model.TableName;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What a fact means: its query, and what the query's names stood for. While this stays the same the
 * stored plan runs, however the query would be compiled today.
 *
 * @param text the query without its comments and layout; empty if format 1 or 2 stored the fact
 * @param columns those that the text names, and those of their formulas, by their {@link #key}
 */
public record Identity(String text, Map<String, Declared> columns) {
  /** How the source declares a column. Only a computed one has a formula. */
  public record Declared(String type, @Nullable String collation, @Nullable String formula) {}

  public static String key(TableName table, String column) {
    return (table + "." + column).toLowerCase(Locale.ROOT);
  }

  public Optional<String> formula(TableName table, String column) {
    return Optional.ofNullable(columns.get(key(table, column))).map(Declared::formula);
  }

  /** Of the columns that both have. */
  public boolean hasTypesOf(Identity other) {
    return agrees(other, (a, b) -> a.type().equals(b.type()));
  }

  /** Of the columns that both have. */
  public boolean hasFormulasAndCollationsOf(Identity other) {
    return agrees(
        other,
        (a, b) ->
            Objects.equals(a.formula(), b.formula())
                && Objects.equals(a.collation(), b.collation()));
  }

  private boolean agrees(Identity other, BiPredicate<Declared, Declared> alike) {
    return columns.entrySet().stream()
        .allMatch(
            own ->
                alike.test(
                    own.getValue(), other.columns.getOrDefault(own.getKey(), own.getValue())));
  }
}
