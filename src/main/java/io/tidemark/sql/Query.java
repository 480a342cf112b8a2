package io.tidemark.sql;

import io.tidemark.model.TableName;
import io.tidemark.sql.Place.Placed;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query, with its names unquoted and not yet looked up. It can hold more than a fact can follow:
 * {@link Obstacles} lists that. Hints are left out, since they change no result.
 *
 * @param database the name after USE, if the text has one
 * @param columns those of {@code CREATE VIEW v (a, b)}, which rename the result's; or none
 */
public record Query(
    @Nullable Syntax database, Session session, List<String> columns, List<Cte> with, Body body) {
  /** {@code columns} rename those of the body, if there are any. */
  public record Cte(String name, List<String> columns, Body body, Place place) implements Placed {}

  /** What gives rows. */
  public sealed interface Body extends Placed {
    /** Its SELECTs in order. */
    default List<Select> selects() {
      if (this instanceof SetOperation set) {
        return set.operands().stream().flatMap(each -> each.selects().stream()).toList();
      } else if (this instanceof Ordered ordered) {
        return ordered.body().selects();
      }
      return this instanceof Select select ? List.of(select) : List.of();
    }
  }

  /**
   * One SELECT.
   *
   * @param top null also for {@code TOP (100) PERCENT}, which keeps every row
   * @param from the entries between its commas
   */
  public record Select(
      boolean distinct,
      @Nullable Top top,
      List<Item> items,
      List<From> from,
      @Nullable Syntax where,
      List<Syntax> groupBy,
      @Nullable Syntax having,
      Place place)
      implements Body {
    /** The entries of FROM, and all that they join or pivot, but nothing inside a derived table. */
    public Stream<From> fromParts() {
      List<From> all = new ArrayList<>();
      addParts(from, all);
      return all.stream();
    }

    private static void addParts(List<? extends Placed> parts, List<From> all) {
      for (Placed part : parts) {
        if (part instanceof From entry) {
          all.add(entry);
          addParts(children(entry), all);
        }
      }
    }
  }

  /** UNION ALL, UNION, EXCEPT or INTERSECT, from left to right. It is placed at its keyword. */
  public record SetOperation(String operator, List<Body> operands, Place place) implements Body {}

  /** ORDER BY, whose keys are SORTs. It is placed at OFFSET, if it has one. */
  public record Ordered(
      Body body, List<Syntax> keys, @Nullable Syntax offset, @Nullable Syntax fetch, Place place)
      implements Body {
    /**
     * Whether a TOP or an OFFSET depends on the order. Otherwise it can be ignored, since a fact
     * has no order.
     */
    public boolean limits() {
      return offset != null || (body instanceof Select select && select.top() != null);
    }
  }

  public record Values(List<List<Syntax>> rows, Place place) implements Body {}

  public record Top(Syntax count, boolean percent, boolean withTies, Place place)
      implements Placed {}

  /**
   * An entry of the select list, which may be a STAR.
   *
   * @param name its alias, or else a plain column's name, or else empty
   */
  public record Item(String name, Syntax value) {}

  /** An entry of FROM. */
  public sealed interface From extends Placed {}

  /**
   * A table or, if it has no schema, perhaps a CTE. A part that was not typed is empty.
   *
   * @param alias the name, if no alias was typed
   */
  public record Table(String database, String schema, String name, String alias, Place place)
      implements From {
    /** The CTE that it names, if it is one of these. */
    public Optional<Cte> among(List<Cte> ctes) {
      return ctes.stream()
          .filter(cte -> schema.isEmpty() && cte.name().equalsIgnoreCase(name))
          .findFirst();
    }

    public Table inSchema(String other) {
      return new Table(database, other, name, alias, place);
    }

    public TableName tableName() {
      return new TableName(schema.isEmpty() ? "dbo" : schema, name);
    }
  }

  /** {@code columns} rename those of the body, if there are any. It is placed at its alias. */
  public record Derived(Body body, String alias, List<String> columns, Place place)
      implements From {}

  /** A cross join and an APPLY have no condition. It is placed at its first keyword. */
  public record Join(From left, From right, Kind kind, @Nullable Syntax on, Place place)
      implements From {
    public enum Kind {
      INNER,
      LEFT,
      RIGHT,
      FULL,
      CROSS,
      CROSS_APPLY,
      OUTER_APPLY
    }
  }

  /** {@code source operator (value FOR column IN (names)) alias}, for PIVOT or UNPIVOT. */
  public record Pivot(
      From source,
      String operator,
      Syntax value,
      Syntax column,
      List<String> names,
      String alias,
      Place place)
      implements From {}

  /** The parts just below a part of a query or of an expression, in the order of the text. */
  public static List<? extends Placed> children(Placed part) {
    if (part instanceof Syntax node) {
      return node.query() == null ? node.args() : listOf(node.args(), node.query());
    } else if (part instanceof Select select) {
      List<Syntax> values = select.items.stream().map(Item::value).toList();
      return listOf(select.top, values, select.from, select.where, select.groupBy, select.having);
    } else if (part instanceof SetOperation set) {
      return set.operands;
    } else if (part instanceof Ordered ordered) {
      return listOf(ordered.body, ordered.keys, ordered.offset, ordered.fetch);
    } else if (part instanceof Values values) {
      return listOf(values.rows);
    } else if (part instanceof Top top) {
      return List.of(top.count);
    } else if (part instanceof Derived derived) {
      return List.of(derived.body);
    } else if (part instanceof Join join) {
      return listOf(join.left, join.right, join.on);
    } else if (part instanceof Pivot pivot) {
      return listOf(pivot.source, pivot.value, pivot.column);
    }
    return part instanceof Cte cte ? List.of(cte.body) : List.of();
  }

  /** Flattens the arguments, each of which is a part, a list of parts, or null. */
  private static List<Placed> listOf(@Nullable Object... parts) {
    List<Placed> all = new ArrayList<>();
    for (Object part : parts) {
      if (part instanceof List<?> list) {
        all.addAll(listOf(list.toArray()));
      } else if (part instanceof Placed one) {
        all.add(one);
      }
    }
    return all;
  }
}
