package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.sql.Names;
import io.tidemark.sql.Refused;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;

/** Calls of aggregates, with T-SQL's types. */
final class Aggregates {
  private Aggregates() {}

  /** Takes the function as an {@link Op#AGGREGATE} names it, such as "COUNT DISTINCT". */
  static Expr of(String function, Expr value) {
    SqlType type = Types.ofColumn(value.type());
    Expr count =
        Expr.of(Op.AGGREGATE, function, value)
            .typed(Types.ofSum(function.startsWith("COUNT_BIG") ? SqlType.BIGINT : SqlType.INT));
    if (function.startsWith("COUNT")) {
      return count;
    }
    Expr total = count.typed(function.matches("(SUM|AVG).*") ? Types.ofSum(type) : type);
    return function.startsWith("AVG") && type.number()
        ? total.typed(Hazards.average(total, count).type())
        : total;
  }

  static Expr countBig(Expr value) {
    return of("COUNT_BIG", value);
  }

  static Expr countRows() {
    return countBig(Typing.number(1));
  }

  /** The aggregate's value after a left join, where a missing group must give a count of 0. */
  static Expr orEmpty(Rel.Column aggregate) {
    Expr value = aggregate.ref();
    return aggregate.value().text().startsWith("COUNT")
        ? Typing.of(Op.CALL, "COALESCE", value, Typing.number(0))
        : value;
  }

  static void requireNumber(String function, Expr call, SqlType type) {
    if (!type.number()) {
      throw new Refused(
          call.at(),
          "T-SQL has no %s of %s. Cast its argument, as in CAST(%s AS decimal(19,4))."
              .formatted(
                  function.replace(" DISTINCT", ""),
                  type,
                  call.arg(0).is(Op.COLUMN) ? Names.bracket(call.arg(0).text()) : "value"));
    }
  }
}
