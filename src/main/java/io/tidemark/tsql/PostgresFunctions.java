package io.tidemark.tsql;

import io.tidemark.model.Expr;
import io.tidemark.model.Expr.Op;
import io.tidemark.model.SqlType.Family;
import java.util.List;
import java.util.Optional;

/** T-SQL's functions and its LIKE, for PostgreSQL. */
final class PostgresFunctions {
  private PostgresFunctions() {}

  /** Empty for a call that PostgreSQL takes as it is. */
  static Optional<String> write(Expr call, PostgresWriter writer) {
    if (call.is(Op.LIKE)) {
      return Optional.empty();
    }
    List<String> args = call.args().stream().map(writer::sql).toList();
    return Optional.ofNullable(
        switch (call.text()) {
          case "ISNULL" -> "COALESCE(" + String.join(", ", args) + ")";
          case "NULLIF" ->
              call.type().number()
                  ? null
                  : "CASE WHEN %s THEN NULL ELSE %s END"
                      .formatted(
                          writer.sql(Typing.of(Op.COMPARE, "=", call.arg(0), call.arg(1))),
                          args.get(0));
          case "YEAR", "MONTH", "DAY" ->
              "CAST(EXTRACT(%s FROM %s) AS int)".formatted(call.text(), args.get(0));
          case "DATEPART" -> "CAST(EXTRACT(%s FROM %s) AS int)".formatted(args.get(0), args.get(1));
          case "DATEADD" ->
              PostgresCasts.as(
                  "(%s + %s * INTERVAL '1 %s')".formatted(args.get(2), args.get(1), args.get(0)),
                  call.type());
          case "ROUND" -> round(call, args);
          default -> null;
        });
  }

  private static String round(Expr call, List<String> args) {
    String value = "CAST(%s AS numeric), CAST(%s AS int)".formatted(args.get(0), args.get(1));
    String rounded =
        args.size() == 2
            ? "round(" + value + ")"
            : "CASE WHEN %s <> 0 THEN trunc(%s) ELSE round(%s) END"
                .formatted(args.get(2), value, value);
    return call.type().is(Family.OTHER) ? rounded : PostgresCasts.as(rounded, call.type());
  }
}
