package io.tidemark.check;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.SourceColumn;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the catalog and an input's own conditions say about the columns that it is joined on.
 *
 * @param uniqueKeys the column ids of each unique key of its table
 */
record JoinedInput(InputQuery query, Collection<List<Integer>> uniqueKeys) {

  TableName name() {
    return query.definition().source();
  }

  /** The column of a stored key, or else its expression. */
  String nameOf(Expr key) {
    return column(key)
        .map(SourceColumn::name)
        .orElse(query.definition().field(key.text()).expression());
  }

  /** Whether one value for each of these stored keys leaves at most one row. */
  boolean isUniqueOn(List<Expr> keys) {
    List<Integer> fixed =
        Stream.concat(keys.stream().map(this::tree), equatedWithConstants())
            .flatMap(
                value -> columnUnder(value).filter(column -> keepsApart(value, column)).stream())
            .map(SourceColumn::id)
            .toList();
    return uniqueKeys.stream().anyMatch(fixed::containsAll);
  }

  /** Whether a row that passes the input's conditions can have NULL in this stored key. */
  boolean allowsNull(Expr key) {
    return column(key)
        .filter(SourceColumn::nullable)
        .filter(column -> conditions().noneMatch(each -> rulesOutNull(each, column)))
        .isPresent();
  }

  private boolean rulesOutNull(Expr condition, SourceColumn column) {
    Expr test = condition.is(Op.NOT) ? condition.arg(0) : condition;
    boolean failsOnNull = test.is(Op.COMPARE) || (test.is(Op.IS_NULL) && condition.is(Op.NOT));
    return failsOnNull
        && test.args().stream().anyMatch(side -> columnUnder(side).equals(Optional.of(column)));
  }

  private Stream<Expr> equatedWithConstants() {
    return conditions()
        .filter(each -> each.is(Op.COMPARE) && each.text().equals("="))
        .filter(each -> each.args().stream().anyMatch(side -> !side.contains(Op.COLUMN)))
        .flatMap(each -> each.args().stream());
  }

  private Stream<Expr> conditions() {
    return query.trees().conditions().stream().flatMap(JoinedInput::conjuncts);
  }

  private static Stream<Expr> conjuncts(Expr condition) {
    return condition.is(Op.AND)
        ? condition.args().stream().flatMap(JoinedInput::conjuncts)
        : Stream.of(condition);
  }

  private Optional<SourceColumn> column(Expr key) {
    return columnUnder(tree(key));
  }

  private Expr tree(Expr key) {
    return query.trees().keys().get(Integer.parseInt(key.text().substring(1)));
  }

  /**
   * The column inside any CAST and UPPER, which the compiler adds so that it can be compared with
   * another table's.
   */
  private Optional<SourceColumn> columnUnder(Expr value) {
    if (value.is(Op.CAST) || value.calls("UPPER")) {
      return columnUnder(value.arg(0));
    }
    return value.is(Op.COLUMN) ? query.table().column(value.text()) : Optional.empty();
  }

  /** Whether values that differ in the column still differ under its wrappers. */
  private static boolean keepsApart(Expr value, SourceColumn column) {
    return value.nodes().allMatch(node -> node.is(Op.COLUMN) || losesNothing(node, column));
  }

  private static boolean losesNothing(Expr wrapper, SourceColumn column) {
    if (wrapper.calls("UPPER")) {
      return (column.collation() + "_").toUpperCase(Locale.ROOT).contains("_CI_");
    }
    SqlType from = SqlType.named(column.type());
    SqlType to = wrapper.type();
    int characters = column.maxLength() / (column.isUnicode() ? 2 : 1);
    return (from.is(Family.INTEGER) && to.exactNumber())
        || (from.equals(SqlType.DATE) && to.is(Family.MOMENT))
        || (from.is(Family.TEXT)
            && to.is(Family.TEXT)
            && (to.size() == 0 || to.size() >= characters));
  }
}
