package io.tidemark.tsql;

import io.tidemark.model.Expr;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;

/** T-SQL's CAST and CONVERT, for PostgreSQL. */
final class PostgresCasts {
  /** PostgreSQL keeps microseconds. */
  private static final int MAX_TIME_SCALE = 6;

  private PostgresCasts() {}

  static String write(Expr cast, PostgresWriter writer) {
    SqlType from = cast.arg(0).type();
    SqlType to = cast.type();
    String value = writer.sql(cast.arg(0));
    if (cast.args().size() > 1 || cast.text().equals("TRY_CAST")) {
      throw new Untranslated(cast, "this conversion");
    } else if (to.is(Family.BIT) && from.number()) {
      return "(" + value + " <> 0)";
    } else if (from.is(Family.BIT) && !to.is(Family.BIT)) {
      return as("CAST(" + value + " AS int)", to);
    } else if (to.is(Family.INTEGER) && (from.is(Family.DECIMAL) || from.is(Family.FLOAT))) {
      // Only money is rounded.
      return as("trunc(" + value + ")", to);
    }
    return as(value, to);
  }

  /** PostgreSQL's own cast, to its nearest type. */
  static String as(String sql, SqlType type) {
    int scale = Math.min(MAX_TIME_SCALE, type.scale());
    String name =
        switch (type.name()) {
          case "bit" -> "boolean";
          case "tinyint" -> "smallint";
          case "money", "smallmoney" -> SqlType.decimal(type.size(), type.scale()).toString();
          case "char", "varchar", "nchar", "nvarchar" ->
              type.size() == 0 ? "text" : "varchar(" + type.size() + ")";
          case "time" -> "time(" + scale + ")";
          case "smalldatetime", "datetime", "datetime2" -> "timestamp(" + scale + ")";
          case "datetimeoffset" -> "timestamptz(" + scale + ")";
          case "uniqueidentifier" -> "uuid";
          case "binary", "varbinary" -> "bytea";
          default -> type.toString();
        };
    return "CAST(" + sql + " AS " + name + ")";
  }
}
