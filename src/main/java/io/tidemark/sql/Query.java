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
public record Query(@Nullable Syntax database, List<String> columns, List<Cte> with, Body body) {
  /** {@code columns} rename those of the body, if there are any. */
  public record Cte(String name, List<String> columns, Body body, Place place) implements Placed {
    @Override
    public List<Placed> children() {
      return listOf(body);
    }
  }

  /** What gives rows. */
  public sealed interface Body extends Placed {
    /** Its SELECTs in order. Without obstacles, its rows are their UNION ALL. */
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
    @Override
    public List<Placed> children() {
      return listOf(top, items.stream().map(Item::value).toList(), from, where, groupBy, having);
    }

    public boolean aggregates() {
      return distinct
          || !groupBy.isEmpty()
          || having != null
          || items.stream().anyMatch(item -> item.value().contains(Syntax.Kind.AGGREGATE));
    }

    /** The entries of FROM, and all that they join or pivot. */
    public Stream<From> fromParts() {
      return from.stream().flatMap(From::parts);
    }
  }

  /** UNION ALL, UNION, EXCEPT or INTERSECT, from left to right. It is placed at its keyword. */
  public record SetOperation(String operator, List<Body> operands, Place place) implements Body {
    @Override
    public List<Placed> children() {
      return listOf(operands);
    }
  }

  /** ORDER BY, whose keys are SORTs. It is placed at OFFSET, if it has one. */
  public record Ordered(
      Body body, List<Syntax> keys, @Nullable Syntax offset, @Nullable Syntax fetch, Place place)
      implements Body {
    @Override
    public List<Placed> children() {
      return listOf(body, keys, offset, fetch);
    }
  }

  public record Values(List<List<Syntax>> rows, Place place) implements Body {
    @Override
    public List<Placed> children() {
      return listOf(rows);
    }
  }

  public record Top(Syntax count, boolean percent, boolean withTies, Place place)
      implements Placed {
    @Override
    public List<Placed> children() {
      return listOf(count);
    }
  }

  /**
   * An entry of the select list, which may be a STAR.
   *
   * @param name its alias, or else a plain column's name, or else empty
   */
  public record Item(String name, Syntax value) {}

  /** An entry of FROM. */
  public sealed interface From extends Placed {
    /** Itself and all that it joins or pivots, but nothing inside a derived table. */
    default Stream<From> parts() {
      Stream.Builder<From> all = Stream.builder();
      addParts(this, all);
      return all.build();
    }

    private static void addParts(From from, Stream.Builder<From> all) {
      all.add(from);
      if (from instanceof Join join) {
        addParts(join.left(), all);
        addParts(join.right(), all);
      } else if (from instanceof Pivot pivot) {
        addParts(pivot.source(), all);
      }
    }
  }

  /**
   * A table or, if it has no schema, perhaps a CTE. A part that was not typed is empty.
   *
   * @param alias the name, if no alias was typed
   */
  public record Table(String database, String schema, String name, String alias, Place place)
      implements From {
    @Override
    public List<Placed> children() {
      return listOf();
    }

    /** The CTE that it names, if it is one of these. */
    public Optional<Cte> among(List<Cte> ctes) {
      return ctes.stream()
          .filter(cte -> schema.isEmpty() && cte.name().equalsIgnoreCase(name))
          .findFirst();
    }

    public TableName tableName() {
      return new TableName(schema.isEmpty() ? "dbo" : schema, name);
    }
  }

  /** {@code columns} rename those of the body, if there are any. It is placed at its alias. */
  public record Derived(Body body, String alias, List<String> columns, Place place)
      implements From {
    @Override
    public List<Placed> children() {
      return listOf(body);
    }
  }

  /** A cross join and an APPLY have no condition. It is placed at its first keyword. */
  public record Join(From left, From right, Kind kind, @Nullable Syntax on, Place place)
      implements From {
    @Override
    public List<Placed> children() {
      return listOf(left, right, on);
    }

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
      implements From {
    @Override
    public List<Placed> children() {
      return listOf(source, value, column);
    }
  }

  /** The parts among these, which are parts, lists of them or null. */
  static List<Placed> listOf(@Nullable Object... parts) {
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
