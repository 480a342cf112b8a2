package io.tidemark.sql;

import io.tidemark.ir.Expr;
import io.tidemark.model.TableName;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One SELECT, with names as they were typed. Each use of a CTE is a derived table. */
public record Select(
    boolean distinct,
    List<Item> items,
    List<From> from,
    @Nullable Expr where,
    List<Expr> groupBy,
    @Nullable Expr having,
    int at) {
  /** An entry of the select list. */
  public sealed interface Item {}

  /** Its name is empty if it has none. */
  public record Value(String name, Expr value) implements Item {}

  /** All columns of a table or, with an empty name, of every table. */
  public record Star(String table, int at) implements Item {}

  /** An entry of FROM. */
  public sealed interface From {}

  public record Table(TableName name, String alias, int at) implements From {}

  /** {@code columns} rename those of the first SELECT, if there are any. */
  public record Derived(List<Select> union, String alias, List<String> columns, int at)
      implements From {}

  /** A right join is a left join with its sides swapped. */
  public record Joined(From left, From right, Kind kind, Expr on) implements From {
    public enum Kind {
      INNER,
      LEFT,
      RIGHT
    }
  }

  /** All the tables that it reads, at any depth. */
  public Stream<Table> tables() {
    return from.stream()
        .flatMap(Select::parts)
        .flatMap(
            part ->
                part instanceof Table table
                    ? Stream.of(table)
                    : selectsOf(part).flatMap(Select::tables));
  }

  /** All its expressions, at any depth. */
  public Stream<Expr> expressions() {
    return Stream.of(
            values().map(Value::value),
            Stream.ofNullable(where),
            groupBy.stream(),
            Stream.ofNullable(having),
            from.stream()
                .flatMap(Select::parts)
                .flatMap(
                    part ->
                        part instanceof Joined joined
                            ? Stream.of(joined.on())
                            : selectsOf(part).flatMap(Select::expressions)))
        .flatMap(each -> each);
  }

  public Stream<Value> values() {
    return items.stream().filter(Value.class::isInstance).map(Value.class::cast);
  }

  public boolean aggregates() {
    return distinct
        || !groupBy.isEmpty()
        || having != null
        || values().anyMatch(item -> item.value().contains(Expr.Op.AGGREGATE));
  }

  private static Stream<From> parts(From from) {
    return from instanceof Joined joined
        ? Stream.concat(Stream.of(from), Stream.concat(parts(joined.left()), parts(joined.right())))
        : Stream.of(from);
  }

  private static Stream<Select> selectsOf(From from) {
    return from instanceof Derived derived ? derived.union().stream() : Stream.empty();
  }
}
