package io.tidemark.sql;

import io.tidemark.sql.Syntax.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What T-SQL's short forms stand for. The parser writes them out, so no later step meets them. */
final class ShortForms {
  /** Each full name, with its short forms. */
  private static final List<List<String>> DATEPARTS =
      Stream.of(
              """
              year yy yyyy, quarter qq q, month mm m, dayofyear dy y, day dd d, week wk ww, \
              weekday dw w, hour hh, minute mi n, second ss s, millisecond ms, microsecond mcs, \
              nanosecond ns, tzoffset tz, iso_week isowk isoww\
              """
                  .split(", "))
          .map(names -> List.of(names.split(" ")))
          .toList();

  private ShortForms() {}

  static Optional<String> datepart(String typed) {
    return DATEPARTS.stream()
        .filter(names -> names.contains(typed.toLowerCase(Locale.ROOT)))
        .map(names -> names.get(0))
        .findFirst();
  }

  static Syntax not(boolean negated, Syntax condition) {
    return negated ? Syntax.of(Kind.NOT, "", condition) : condition;
  }

  static Syntax isNull(Syntax value) {
    return Syntax.of(Kind.IS_NULL, "", value);
  }

  static Syntax between(Syntax value, Syntax low, Syntax high) {
    return and(
        Syntax.of(Kind.COMPARE, ">=", value, low), Syntax.of(Kind.COMPARE, "<=", value, high));
  }

  /** IS NOT DISTINCT FROM, which unlike = is never unknown. */
  static Syntax same(Syntax a, Syntax b) {
    return Syntax.of(
        Kind.OR,
        "",
        and(Syntax.of(Kind.COMPARE, "=", a, b), not(true, isNull(a)), not(true, isNull(b))),
        and(isNull(a), isNull(b)));
  }

  /** Whether a minus before this value becomes a part of it. */
  static boolean takesSign(Syntax value) {
    return value.is(Kind.NUMBER) && value.text().matches("[0-9.]+");
  }

  static Syntax minus(Syntax value) {
    return takesSign(value)
        ? Syntax.of(Kind.NUMBER, "-" + value.text()).placed(value.at())
        : Syntax.of(Kind.NEGATE, "-", value);
  }

  private static Syntax and(Syntax... conditions) {
    return Syntax.of(Kind.AND, "", conditions);
  }
}
