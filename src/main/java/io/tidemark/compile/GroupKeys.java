package io.tidemark.compile;

import static io.tidemark.compile.Compilation.REFUSED;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType.Family;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;

/** The dimensions that a SELECT with aggregates stores, and the GROUP BY of its finish. */
final class GroupKeys {
  private final List<Rel.Column> keys;
  private final NodeColumns.Branches branches;
  private final ViewPart view;
  private final List<Expr> groupBy = new ArrayList<>();

  GroupKeys(List<Rel.Column> keys, NodeColumns.Branches branches, ViewPart view) {
    this.keys = keys;
    this.branches = branches;
    this.view = view;
  }

  /** Whether the SELECT has no GROUP BY, and so is one grand total. */
  boolean isEmpty() {
    return keys.isEmpty();
  }

  /** The dimensions that have been grouped by so far. */
  List<Expr> groupBy() {
    return List.copyOf(groupBy);
  }

  /**
   * Stores an expression that has only keys in it, and returns what a group shows for it. The
   * source computes it.
   */
  Expr valueOf(Expr expr, List<Expr> values, String name, boolean withSpaces) {
    if (withSpaces) {
      return anyOf(withSpaces(values, name));
    }
    // Adding it to GROUP BY is harmless, unless it tells two spellings of one key apart.
    return isKey(expr) || !hasSpellings(expr)
        ? group(values, name)
        : anyOf(dimension(values, name));
  }

  boolean isKey(Expr expr) {
    return keys.stream().anyMatch(key -> key.value().equals(expr));
  }

  /** Whether it can differ within a group, as for 'a' and 'A' in a key that ignores case. */
  boolean hasSpellings(Expr expr) {
    return keys.stream()
        .map(Rel.Column::value)
        .filter(key -> key.type().is(Family.TEXT) && !Spellings.areFixed(branches.valuesOf(key)))
        .anyMatch(key -> Spellings.showIn(expr, key, false));
  }

  Expr group(List<Expr> values, String name) {
    return values.contains(REFUSED) ? REFUSED : grouped(dimension(values, name), values, name);
  }

  /** Groups by a dimension, and returns what a group shows for it. */
  Expr grouped(Expr dimension, List<Expr> values, String name) {
    Collations.requireOne(dimension.type(), values.get(0));
    Expr key =
        Spellings.areFixed(values) ? dimension.typed(dimension.type().collated(null)) : dimension;
    if (!groupBy.contains(key)) {
      groupBy.add(key);
      view.groupsBy(key, name);
    }
    return key.type().folds() ? anyOf(key) : dimension;
  }

  Expr dimension(List<Expr> values, String name) {
    return branches.node().dimensions().with(storable(values), branches.first(), name);
  }

  /** Stores a text as a dimension whose trailing spaces are kept. */
  Expr withSpaces(List<Expr> texts, String name) {
    return Spellings.unmarked(
        dimension(texts.stream().map(Spellings::marked).toList(), name),
        Types.common(texts.stream().map(Expr::type).toList()));
  }

  static Expr anyOf(Expr value) {
    return Expr.of(Op.AGGREGATE, Expr.ANY, value).typed(value.type());
  }

  static List<Expr> storable(List<Expr> values) {
    return values.contains(REFUSED)
        ? values
        : values.stream()
            .map(value -> Pushdown.requireStorable(Typing.requireValue(value)))
            .toList();
  }
}
