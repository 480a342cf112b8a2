package io.tidemark.check;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ValueType;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.SourceProbe;
import io.tidemark.source.plan.PlannedFact;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Says which tables a fact keeps hidden in the warehouse, and how large they can be. */
public final class HiddenSizes {
  /** A row's header, hash and version, and its entries in three indexes. */
  private static final int OVERHEAD_BYTES = 110;

  /** Long text columns are seldom full. */
  private static final int LIKELY_CHARACTERS = 50;

  private static final List<String> UNITS = List.of("bytes", "kB", "MB", "GB", "TB");

  private HiddenSizes() {}

  static String describe(Sql source, PlannedFact fact) throws SQLException {
    StringJoiner lines = new StringJoiner("\n  ");
    lines.add(fact.definition().table() + " keeps these totals hidden in the warehouse:");
    Node plan = fact.definition().plan();
    for (int i = 0; i < fact.inputs().size(); i++) {
      if (plan.hides(i)) {
        InputQuery input = fact.inputs().get(i);
        long rows = SourceProbe.estimateRows(source, List.of(input.table().objectId()));
        String keys =
            input.definition().keys().stream().map(Field::name).distinct().collect(joining(", "));
        lines.add(
            "%s by %s: %s"
                .formatted(input.definition().source(), keys, of(input.definition(), rows)));
      }
    }
    return lines.toString();
  }

  /** The size of an input's hidden table in words, given the rows of its source table. */
  public static String of(InputDefinition input, long rows) {
    long perRow =
        OVERHEAD_BYTES
            + Stream.concat(input.keys().stream(), input.measures().stream())
                .mapToLong(field -> bytesOf(field.type()))
                .sum();
    return rows == 0
        ? "the catalog counts no rows; about " + perRow + " bytes for each"
        : String.format(Locale.ROOT, "at most %,d rows, about %s", rows, size(rows * perRow));
  }

  private static long bytesOf(ValueType type) {
    return switch (type.kind()) {
      case TEXT -> type.size() == 0 ? LIKELY_CHARACTERS : Math.min(type.size(), LIKELY_CHARACTERS);
      case DECIMAL, GUID -> 16;
      default -> 8;
    };
  }

  private static String size(long bytes) {
    BigDecimal rounded = new BigDecimal(bytes, new MathContext(2));
    int unit = Math.min((rounded.toPlainString().length() - 1) / 3, UNITS.size() - 1);
    return rounded.movePointLeft(3 * unit).stripTrailingZeros().toPlainString()
        + " "
        + UNITS.get(unit);
  }
}
