package io.tidemark.source.read;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.LowMarks;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.plan.Plan;
import io.tidemark.source.plan.PlannedInput;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds changes to a column's declaration that give old rows new values without a change row. The
 * stored definition has only the kind and size of each type, and this judges all else. If the run
 * has seen the column before and after the change, it compares the two declarations. Otherwise it
 * assumes the worst about the earlier one.
 */
final class RetypeWatch {
  private static final Set<String> INTEGERS = Set.of("tinyint", "smallint", "int", "bigint");
  private static final Set<String> PADDED = Set.of("char", "nchar", "binary");
  private static final int MONEY_SCALE = 4;

  /** ISNULL cuts its replacement to the length of the column. */
  private static final Pattern CUTS_TO_THE_COLUMN = Pattern.compile("(?i)\\bisnull\\s*\\(");

  /**
   * Expressions whose rounding can depend on a column's precision: a division, or arithmetic whose
   * result nears 38 digits. The latter is matched only inside a cast, because without one the
   * change shows in the result's stored type.
   */
  private static final Pattern ROUNDS_BY_PRECISION =
      Pattern.compile("(?is)/|(?:cast|convert)\\s*\\(.*[-+*]");

  private record ColumnId(int table, int column) {}

  /** The columns whose latest retype this run has seen, and found harmless. */
  private final Set<ColumnId> seen = new HashSet<>();

  /** For each column, the mark when this run first read it as it is now declared. */
  private final Map<ColumnId, Lsn> followedSince = new HashMap<>();

  /** Fails if a column was retyped harmfully between two plans of the same facts. */
  void compare(Plan before, Plan now) {

    for (int i = 0; i < now.inputs().size(); i++) {
      InputQuery earlier = before.inputs().get(i).query();
      InputQuery query = now.inputs().get(i).query();
      for (int c = 0; c < query.used().size(); c++) {
        SourceColumn was = earlier.used().get(c);
        SourceColumn is = query.used().get(c);
        if (earlier.table().objectId() == query.table().objectId()
            && was.id() == is.id()
            && (!was.hasTypeOf(is) || was.nullable() != is.nullable())) {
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

  /** Fails on a harmful retype in CDC's history, which must have been read before {@code plan}. */
  void check(List<Catalog.Retype> history, Plan plan, Lsn mark) {
    for (PlannedInput input : plan.inputs()) {
      InputQuery query = input.query();
      for (SourceColumn column : query.used()) {
        ColumnId id = new ColumnId(query.table().objectId(), column.id());
        Lsn since = followedSince.computeIfAbsent(id, any -> mark);
        List<Catalog.Retype> retypes =
            history.stream()
                .filter(each -> each.lsn().isAfter(since) && each.isOf(query.table(), column))
                .filter(each -> !each.mayOnlyResetACollation() || dependsOnCollation(query, column))
                .toList();
        // Each of a table's instances has a row for the statement, and their flags can differ.
        long times =
            retypes.stream().map(each -> List.of(each.lsn(), each.statement())).distinct().count();

        // The type between two retypes is unknown, and may have rounded values.
        if (times > 1) {
          throw stop(query, column, "was retyped %s times after %s".formatted(times, since));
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

  /**
   * Whether a reset to the database's collation can change the input's results. It can only affect
   * expressions: the column's own values stay the same, because a column in another code page is
   * refused earlier.
   */
  private static boolean dependsOnCollation(InputQuery query, SourceColumn column) {
    return column.collation() != null && !query.expressionsOver(column).isEmpty();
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
        || (was.maxLength() != is.maxLength()
            && (PADDED.contains(is.type())
                || (is.collation() != null && any(CUTS_TO_THE_COLUMN, expressions))))
        || (was.precision() != is.precision() && any(ROUNDS_BY_PRECISION, expressions));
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
        ? is.scale() == MONEY_SCALE || any(ROUNDS_BY_PRECISION, expressions)
        : !INTEGERS.contains(is.type());
  }

  private static boolean any(Pattern pattern, List<String> expressions) {
    return expressions.stream().anyMatch(expression -> pattern.matcher(expression).find());
  }

  private static TidemarkException stop(InputQuery query, SourceColumn column, String event) {
    return new TidemarkException(
        ErrorCode.COLUMN_RETYPED,
        "The column %s of %s %s, which can change what %s makes of old rows without CDC recording it. %s"
            .formatted(column.name(), query.table().name(), event, query.fact(), LowMarks.RESYNC));
  }
}
