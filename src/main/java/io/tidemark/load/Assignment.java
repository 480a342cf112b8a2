package io.tidemark.load;

import io.tidemark.compile.SourceSchema;
import io.tidemark.ir.Expr;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.source.plan.Translation;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Syntax;
import io.tidemark.sql.Syntax.Kind;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes the SQL for a value that a script stores in a column, converted as SQL Server would.
 *
 * @param dateOrder the order of the numbers in a date, such as {@code mdy}
 */
record Assignment(Translation translation, SourceSchema.Table table, String dateOrder) {
  private static final Pattern NUMERIC_DATE =
      Pattern.compile(" *(\\d{1,4})[-/.](\\d{1,2})[-/.](\\d{1,4})((?: +\\d.*)?)");

  /** SQL Server reads a year of two digits as one from 1950 to this. */
  private static final int LAST_SHORT_YEAR = 2049;

  SourceSchema.Column column(String name) {
    return table.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> new Refused(0, "%s has no column %s.".formatted(table.name(), name)));
  }

  String of(String column, Syntax value) {
    SqlType type = column(column).type();
    if (value.is(Kind.NULL) || (value.is(Kind.KEYWORD) && value.text().equals("DEFAULT"))) {
      return value.is(Kind.NULL) ? "NULL" : "DEFAULT";
    } else if (value.is(Kind.CALL) && value.text().matches("NEWID|NEWSEQUENTIALID")) {
      return "gen_random_uuid()";
    } else if (value.is(Kind.NUMBER) && value.text().matches("0[xX].*") && type.binary()) {
      String digits = value.text().substring(2);
      return Dialect.POSTGRES.binaryOf("'" + "0".repeat(digits.length() % 2) + digits + "'");
    } else if (value.is(Kind.STRING) && (type.is(Family.TEXT) || type.name().equals("xml"))) {
      // No cast: it would cut a text that is too long, where SQL Server fails.
      return Dialect.POSTGRES.literal(value.text());
    }
    return converted(bind(inIso(value, type)), type);
  }

  /** Converts a value that is already bound. */
  String converted(Expr value, SqlType type) {
    if (type.is(Family.TEXT)) {
      return translation.write(
          value.type().is(Family.TEXT) ? value : Typing.cast(value, SqlType.text(0)));
    }
    // The sandbox's clock has microseconds. As a datetime2 it is rounded to a datetime's precision.
    Expr fine =
        value.contains(Expr.Op.NOW) && type.equals(SqlType.DATETIME)
            ? Typing.cast(value, new SqlType("datetime2", 0, 6))
            : value;
    return translation.write(type.binary() ? fine : Typing.cast(fine, type));
  }

  Expr bind(Syntax expression) {
    return translation.bind(withIsoDates(expression), table);
  }

  private Syntax withIsoDates(Syntax node) {
    Syntax below = node.mapArgs(this::withIsoDates);
    if (node.is(Kind.CAST) && node.args().size() == 1) {
      return below.mapArgs(arg -> inIso(arg, node.type()));
    }
    Optional<SqlType> compared =
        node.args().stream()
            .filter(arg -> arg.is(Kind.NAME) && (node.is(Kind.COMPARE) || node.is(Kind.IN)))
            .map(arg -> column(arg.text()).type())
            .findFirst();
    return compared.map(type -> below.mapArgs(arg -> inIso(arg, type))).orElse(below);
  }

  /**
   * Rewrites a date in numbers as yyyy-mm-dd, which the translation can read. Other values are
   * unchanged.
   */
  private Syntax inIso(Syntax value, SqlType wanted) {
    Matcher date = NUMERIC_DATE.matcher(value.text());
    if (!value.is(Kind.STRING) || !wanted.is(Family.MOMENT) || !date.matches()) {
      return value;
    }
    String order = dateOrder;
    if (date.group(1).length() == 4) {
      // Under dmy, datetime and smalldatetime read 2024-03-04 as the 3rd of April.
      order = dateOrder.equals("dmy") && Types.isOldDatetime(wanted) ? "ydm" : "ymd";
    } else if (date.group(3).length() == 4 && dateOrder.equals("ymd")) {
      order = "mdy";
    }
    String typedYear = date.group(order.indexOf('y') + 1);
    int year = Integer.parseInt(typedYear);
    String iso =
        String.format(
            Locale.ROOT,
            "%04d-%02d-%02d%s",
            typedYear.length() > 2 ? year : LAST_SHORT_YEAR - (LAST_SHORT_YEAR - year) % 100,
            Integer.parseInt(date.group(order.indexOf('m') + 1)),
            Integer.parseInt(date.group(order.indexOf('d') + 1)),
            date.group(4));
    return Syntax.of(Kind.STRING, iso)
        .typed(new SqlType("varchar", iso.length(), 0))
        .placed(value.at());
  }
}
