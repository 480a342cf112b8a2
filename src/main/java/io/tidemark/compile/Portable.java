package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.Collation;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.tsql.SqlWriter;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The operations that a warehouse computes with T-SQL's exact result. Only these may combine tables
 * in a publish, or totals in a view.
 */
final class Portable {
  private Portable() {}

  /**
   * Rewrites the top node in more basic operations, such as IN as equalities. Its value stays the
   * same.
   */
  static Expr spelledOut(Expr expr) {
    if (expr.is(Op.IN)) {
      List<Expr> equalities =
          expr.args().stream()
              .skip(1)
              .map(each -> Typing.of(Op.COMPARE, "=", expr.arg(0), each))
              .toList();
      return equalities.size() == 1
          ? equalities.get(0)
          : Expr.of(Op.OR, "", equalities).typed(SqlType.CONDITION);
    } else if (expr.calls("NULLIF")) {
      return Typing.of(
          Op.CASE,
          "",
          Typing.of(Op.COMPARE, "=", expr.arg(0), expr.arg(1)),
          Typing.nullOf(expr.type()),
          expr.arg(0));
    } else if (expr.calls("ISNULL")) {
      return Expr.of(Op.CALL, "COALESCE", expr.args()).typed(expr.type());
    } else if (expr.calls("DATEDIFF")
        && expr.args().size() == 3
        && expr.inputs().size() > 1
        && expr.args().stream().allMatch(arg -> arg.inputs().size() <= 1)
        && expr.arg(0).text().matches("year|quarter|month|dayofyear|day|week|hour")) {
      // DATEDIFF counts boundaries, so each table can count its own from a fixed date, and the
      // warehouse only subtracts.
      Expr origin = Expr.of(Op.STRING, "19000101").typed(new SqlType("varchar", 8, 0));
      return Typing.of(
          Op.ARITHMETIC,
          "-",
          Typing.of(Op.CALL, "DATEDIFF", expr.arg(0), origin, expr.arg(2)).placed(expr.at()),
          Typing.of(Op.CALL, "DATEDIFF", expr.arg(0), origin, expr.arg(1)).placed(expr.at()));
    } else if (expr.is(Op.CAST) && isDate(expr) && !expr.type().equals(SqlType.DATE)) {
      // Through date, because SQL Server reads '2024-03-04' as a datetime by the session's
      // language.
      return Typing.cast(Typing.cast(expr.arg(0), SqlType.DATE), expr.type());
    } else if (expr.is(Op.CAST)
        && expr.args().size() == 1
        && expr.arg(0).is(Op.STRING)
        && Types.isOldDatetime(expr.type())) {
      return Typing.cast(Typing.cast(expr.arg(0), new SqlType("datetime2", 0, 3)), expr.type());
    }
    return expr;
  }

  /** What is wrong with the top node of a {@link #spelledOut} expression, if anything. */
  static Optional<String> obstacle(Expr expr, SqlWriter warehouse) {
    if (isBasic(expr)) {
      return Optional.empty();
    }
    List<SqlType> types =
        Stream.concat(Stream.of(expr), expr.args().stream())
            .filter(each -> !each.is(Op.DATEPART) && !each.is(Op.NULL))
            .map(Expr::type)
            .filter(type -> !type.equals(SqlType.CONDITION))
            .toList();
    for (SqlType type : types) {
      if (!isStorable(type) && !type.is(Family.FLOAT)) {
        return Optional.of(
            type.equals(SqlType.UNKNOWN) ? expr.text() : "a value of the type " + type);
      } else if (type.name().equals("datetimeoffset")
          && !expr.text().matches("DATEDIFF.*|[=<>]+")) {
        return Optional.of("the offset of a datetimeoffset, which is not stored");
      }
    }
    // The clock is exempt, since a third of a millisecond does not matter in it.
    if (expr.is(Op.COMPARE) && meetsFinerTime(types) && !expr.contains(Op.NOW)) {
      return Optional.of("a comparison of datetime with a finer type");
    } else if (DateTexts.followsTheReader(expr)) {
      return Optional.of("a date as text, in a form that depends on the language");
    } else if (expr.is(Op.STRING) && !isInItsCodePage(expr)) {
      return Optional.of("a text that depends on the code page; write N before it");
    }
    return warehouse.obstacle(expr);
  }

  /** Whether every warehouse computes the top node, and as cheaply as the source would. */
  static boolean isBasic(Expr expr) {
    boolean exact = expr.args().stream().allMatch(arg -> arg.type().exactNumber());
    return switch (expr.op()) {
      case NULL, AND, OR, NOT, IS_NULL, IF_PRESENT, UNLESS, NOW -> true;
      case NUMBER -> expr.type().exactNumber();
      case STRING -> Types.isUnicode(expr.type()) || isAscii(expr);
      case CASE -> isStorable(expr.type());
      case COMPARE -> isBasicComparison(expr);
      case ARITHMETIC, NEGATE -> exact && expr.text().matches("[-+*/%]");
      case CAST -> isExactCast(expr);
      case CALL ->
          (expr.calls("COALESCE") && isStorable(expr.type()))
              || (exact && expr.text().matches("ROUND|ABS"));
      default -> false;
    };
  }

  private static boolean isAscii(Expr literal) {
    return literal.text().chars().allMatch(c -> c >= ' ' && c <= '~');
  }

  private static boolean isInItsCodePage(Expr literal) {
    Collation collation = literal.type().collation();
    return collation == null
        || collation.has("UTF8")
        || (collation.has(
                "Latin1_General(?!_CP[2-9]|_CP12)|Unicode|French|Spanish|Swedish|Norwegian|German")
            && Charset.forName("windows-1252").newEncoder().canEncode(literal.text()));
  }

  private static boolean isStorable(SqlType type) {
    return type.valueType().isPresent() && (type.exactNumber() || !type.number());
  }

  private static boolean isBasicComparison(Expr compare) {
    List<SqlType> types =
        compare.args().stream().filter(arg -> !arg.is(Op.NULL)).map(Expr::type).toList();
    boolean ordersText =
        !compare.text().matches("=|<>")
            && types.stream()
                .anyMatch(type -> type.is(Family.TEXT) || type.name().equals("uniqueidentifier"));
    return types.stream().allMatch(Portable::isStorable) && !ordersText && !meetsFinerTime(types);
  }

  /**
   * Whether a datetime meets a finer type. SQL Server would compare its exact 1/300 s, which the
   * warehouse has rounded to milliseconds.
   */
  private static boolean meetsFinerTime(List<SqlType> types) {
    return types.contains(SqlType.DATETIME)
        && types.stream()
            .anyMatch(type -> type.name().matches("datetime2|datetimeoffset") && type.scale() > 2);
  }

  private static boolean isExactCast(Expr cast) {
    SqlType from = cast.arg(0).type();
    SqlType to = cast.type();
    if (cast.args().size() > 1 || cast.text().equals("TRY_CAST") || !isStorable(to)) {
      return false;
    }
    return cast.arg(0).is(Op.NULL)
        || isDate(cast)
        || isWiderText(cast)
        || ((from.exactNumber() || from.is(Family.BIT)) && (to.exactNumber() || to.is(Family.BIT)))
        || (from.is(Family.MOMENT)
            && !from.name().equals("datetimeoffset")
            && to.equals(SqlType.DATE))
        || (from.equals(SqlType.DATE) && to.is(Family.MOMENT))
        || (from.name().equals(to.name())
            && from.scale() <= to.scale()
            && !from.is(Family.TEXT)
            && isStorable(from));
  }

  private static boolean isDate(Expr cast) {
    return cast.type().is(Family.MOMENT)
        && cast.args().size() == 1
        && cast.arg(0).is(Op.STRING)
        && isIsoDate(cast.arg(0).text());
  }

  private static boolean isIsoDate(String text) {
    try {
      return text.matches("\\d{4}-\\d\\d-\\d\\d|\\d{8}")
          && LocalDate.parse(text.replace("-", ""), DateTimeFormatter.BASIC_ISO_DATE).getYear() > 0;
    } catch (DateTimeParseException e) {
      return false;
    }
  }

  /** Whether it casts a text to a type that holds all of it, which changes no stored key. */
  static boolean isWiderText(Expr expr) {
    if (!expr.is(Op.CAST) || !expr.type().is(Family.TEXT) || !expr.arg(0).type().is(Family.TEXT)) {
      return false;
    }
    SqlType from = expr.arg(0).type();
    SqlType to = expr.type();
    return (to.size() == 0 || (from.size() != 0 && from.size() <= to.size()))
        && (to.name().startsWith("n") || !from.name().startsWith("n"));
  }

  /**
   * Makes an implicit cast explicit. It would be lost once the argument is computed apart from the
   * node that implies it.
   */
  static Expr explicit(Expr arg) {
    return arg.castsImplicitly() ? Typing.cast(arg.arg(0), arg.type()) : arg;
  }

  /**
   * The last step for a node that the warehouse computes, once its arguments are ready. It settles
   * collations, and drops trailing spaces and casts that do not count.
   */
  static Expr finished(Expr node, boolean spacesCount) {
    if (node.is(Op.STRING)) {
      // A literal beyond ASCII becomes Unicode, since the warehouse may have another code page.
      SqlType type =
          isAscii(node) || Types.isUnicode(node.type())
              ? node.type()
              : SqlType.text(node.type().size()).collated(node.type().collation());
      return Expr.of(Op.STRING, spacesCount ? node.text() : node.text().replaceFirst(" +$", ""))
          .typed(type);
    }
    Expr settled = Collations.settled(node);
    return isWiderText(settled) && !spacesCount
        ? settled.arg(0).typed(settled.arg(0).type().collated(node.type().collation()))
        : settled;
  }

  /** A condition as a value: 1, 0, or NULL for unknown. */
  static Expr flag(Expr condition) {
    return Typing.of(
        Op.CASE,
        "",
        condition,
        Typing.number(1),
        Typing.of(Op.NOT, "", condition),
        Typing.number(0),
        Typing.of(Op.NULL, ""));
  }

  static Expr isSet(Expr flag) {
    return Typing.of(Op.COMPARE, "=", flag, Typing.number(1));
  }
}
