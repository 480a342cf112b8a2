package io.tidemark.pipeline;

import io.tidemark.cdc.Catalog;
import io.tidemark.cdc.GapTest;
import io.tidemark.cdc.InputQuery;
import io.tidemark.cdc.SourceColumn;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.TidemarkException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Finds changes to a column's declaration that give old rows new values without a change row. The
 * stored definition has only the kind and size of each type, so this judges the rest: by the two
 * declarations where the run saw both, and otherwise by the worst that the earlier can have been.
 */
final class RetypeWatch {
  private static final Set<String> INTEGERS = Set.of("tinyint", "smallint", "int", "bigint");
  private static final Set<String> PADDED = Set.of("char", "nchar", "binary");
  private static final int MONEY_SCALE = 4;

  private record ColumnId(int table, int column) {}

  /** The columns whose latest retype this run has seen, and found harmless. */
  private final Set<ColumnId> seen = new HashSet<>();

  /** For each column, the mark when this run first read it as it is now declared. */
  private final Map<ColumnId, Lsn> followedSince = new HashMap<>();

  /** Takes two bindings of the same facts. */
  void compare(Plan before, Plan now) {

    for (int i = 0; i < now.inputs().size(); i++) {
      InputQuery earlier = before.inputs().get(i).query();
      InputQuery query = now.inputs().get(i).query();
      for (int c = 0; c < query.used().size(); c++) {
        SourceColumn was = earlier.used().get(c);
        SourceColumn is = query.used().get(c);
        if (earlier.table().objectId() == query.table().objectId()
            && was.id() == is.id()
            && !was.hasTypeOf(is)) {
          if (changesValues(was, is, query.expressionsOver(is))) {
            throw stop(query, is, "was declared anew");
          }
          ColumnId id = new ColumnId(query.table().objectId(), is.id());
          seen.add(id);
          followedSince.remove(id);
        }
      }
    }
  }

  /** Takes the history as it was read before the catalog that {@code plan} reflects. */
  void check(List<Catalog.Retype> history, Plan plan, Lsn mark) {
    for (PlannedInput input : plan.inputs()) {
      InputQuery query = input.query();
      for (SourceColumn column : query.used()) {
        ColumnId id = new ColumnId(query.table().objectId(), column.id());
        Lsn since = followedSince.computeIfAbsent(id, any -> mark);
        List<Catalog.Retype> retypes =
            history.stream()
                .filter(each -> each.lsn().isAfter(since) && each.isOf(query.table(), column))
                .toList();

        // The type between two retypes is unknown, and may have rounded values.
        if (retypes.size() > 1) {
          throw stop(
              query, column, "was retyped %s times after %s".formatted(retypes.size(), since));
        }
        if (!retypes.isEmpty()
            && !seen.contains(id)
            && mayHaveChangedValues(column, query.expressionsOver(column), retypes)) {
          throw stop(
              query,
              column,
              "was declared anew after %s, while no job was watching".formatted(since));
        }
      }
    }
  }

  private static boolean changesValues(
      SourceColumn was, SourceColumn is, List<String> expressions) {
    boolean collated = !Objects.equals(was.collation(), is.collation());
    if (expressions.isEmpty()) {
      // Another collation can have another code page.
      return collated && !is.isUnicode();
    }
    if (INTEGERS.contains(was.type()) && INTEGERS.contains(is.type())) {
      return false;
    }
    return collated
        || !was.type().equals(is.type())
        || (PADDED.contains(is.type()) && was.maxLength() != is.maxLength())
        || (was.precision() != is.precision() && divides(expressions));
  }

  private static boolean mayHaveChangedValues(
      SourceColumn is, List<String> expressions, List<Catalog.Retype> retypes) {
    if (expressions.isEmpty()) {
      return is.collation() != null
          && !is.isUnicode()
          && retypes.stream().anyMatch(Catalog.Retype::namesACollation);
    }
    boolean decimal = is.type().equals("decimal") || is.type().equals("numeric");
    return decimal
        ? is.scale() == MONEY_SCALE || divides(expressions)
        : !INTEGERS.contains(is.type());
  }

  /** A quotient's scale depends on the divisor's precision. */
  private static boolean divides(List<String> expressions) {
    return expressions.stream().anyMatch(expression -> expression.contains("/"));
  }

  private static TidemarkException stop(InputQuery query, SourceColumn column, String event) {
    return new TidemarkException(
        ErrorCode.COLUMN_RETYPED,
        "The column %s of %s %s, which can change what %s makes of old rows without CDC recording it. %s"
            .formatted(column.name(), query.table().name(), event, query.fact(), GapTest.RESYNC));
  }
}
