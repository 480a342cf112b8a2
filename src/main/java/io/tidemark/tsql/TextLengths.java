package io.tidemark.tsql;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import java.util.List;

/** The types of T-SQL's text functions. Lengths matter, since ISNULL cuts to them. */
final class TextLengths {
  /** Room for any number, date or time. */
  private static final SqlType OF_OTHER_VALUE = new SqlType("varchar", 41, 0);

  private static final int LONGEST = 8000;

  private TextLengths() {}

  /** The type that a value takes where a text is wanted. */
  static SqlType asText(SqlType type) {
    if (type.is(Family.TEXT)) {
      return type;
    } else if (type.equals(SqlType.NULL)) {
      return new SqlType("varchar", 1, 0);
    }
    boolean bounded = type.exactNumber() || (!type.number() && type.valueType().isPresent());
    return bounded ? OF_OTHER_VALUE : new SqlType("varchar", 0, 0);
  }

  static SqlType typeOf(Expr call) {
    List<Expr> args = call.args();
    Expr subject = call.arg(call.calls("TRIM") ? args.size() - 1 : 0);
    if (subject.type().name().endsWith("binary") && call.calls("SUBSTRING")) {
      return SqlType.UNKNOWN;
    }
    long length = length(subject);
    return switch (call.text()) {
      case "LEFT", "RIGHT", "SUBSTRING" ->
          varying(List.of(subject), Math.min(length, constant(call.arg(args.size() - 1), LONGEST)));
      case "REPLICATE" -> varying(List.of(subject), length * constant(call.arg(1), LONGEST));
      case "SPACE" -> varying(List.of(), constant(subject, LONGEST));
      case "REPLACE" -> length == 0 ? varying(args, 0) : bounded(args, LONGEST);
      case "STUFF" -> {
        long removed =
            Math.min(constant(call.arg(2), 0), length + 1 - constant(call.arg(1), length));
        yield varying(
            List.of(subject, call.arg(3)), length - Math.max(0, removed) + length(call.arg(3)));
      }
      case "CONCAT" -> varying(args, total(args));
      case "CONCAT_WS" -> varying(args, total(args) + length * (args.size() - 3));
      default -> varying(List.of(subject), length);
    };
  }

  private static long length(Expr value) {
    return asText(value.type()).size();
  }

  private static long total(List<Expr> values) {
    return values.stream().mapToLong(TextLengths::length).sum();
  }

  private static long constant(Expr value, long otherwise) {
    return value.is(Op.NUMBER) && value.text().matches("\\d{1,9}")
        ? Long.parseLong(value.text())
        : otherwise;
  }

  private static SqlType varying(List<Expr> parts, long length) {
    SqlType type = bounded(parts, length);
    return parts.stream().anyMatch(part -> length(part) == 0)
        ? new SqlType(type.name(), 0, 0)
        : type;
  }

  private static SqlType bounded(List<Expr> parts, long length) {
    boolean unicode = parts.stream().anyMatch(part -> Types.isUnicode(part.type()));
    return new SqlType(
        unicode ? "nvarchar" : "varchar",
        (int) Math.max(1, Math.min(length, unicode ? LONGEST / 2 : LONGEST)),
        0);
  }
}
