package io.tidemark.tsql;

import io.tidemark.model.Expr;
import io.tidemark.model.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;

/** The types of T-SQL's functions. That of any other is left to the source. */
final class FunctionTypes {
  private FunctionTypes() {}

  static Expr typed(Expr call) {
    if (call.args().isEmpty()) {
      return call;
    }
    SqlType first = Types.ofColumn(call.arg(0).type());
    return switch (call.text()) {
      case "YEAR", "MONTH", "DAY", "DATEPART", "DATEDIFF" -> call.typed(SqlType.INT);
      case "DATEADD" -> call.typed(call.arg(call.args().size() - 1).type());
      case "UPPER", "LOWER" -> call.typed(first);
      case "ROUND", "ABS" ->
          call.typed(
              first.is(Family.INTEGER) && first.size() < SqlType.INT.size() ? SqlType.INT : first);
      default -> call;
    };
  }

  static Expr asText(Expr value) {
    return value.type().is(Family.TEXT) || value.is(Op.NULL) || value.type().equals(SqlType.UNKNOWN)
        ? value
        : Typing.converted(value, new SqlType("varchar", 8000, 0));
  }
}
