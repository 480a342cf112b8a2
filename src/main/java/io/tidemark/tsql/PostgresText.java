package io.tidemark.tsql;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.Collation;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** One call of a function of text, for PostgreSQL. */
record PostgresText(Expr call, PostgresWriter writer) {
  /**
   * UPPER or LOWER through ICU, since the sandbox's own locale knows only ASCII. It goes letter by
   * letter, because T-SQL never turns one letter into two, and ignores a letter's neighbours.
   */
  private static final String CHANGED_CASE =
      """
      CASE WHEN octet_length(@0) > length(@0) THEN (SELECT string_agg(CASE length(%1$s(c)) WHEN 1 \
      THEN %1$s(c) ELSE c END, '' ORDER BY n) COLLATE "default" FROM \
      unnest(string_to_array(@0 COLLATE "und-x-icu", NULL)) WITH ORDINALITY AS letters(c, n)) \
      ELSE %1$s(@0) END\
      """;

  String sql() {
    requireExactSearch();
    int count = call.args().size();
    return switch (call.text()) {
      case "LEN" -> typed("length(" + withPairsAsTwo("rtrim(" + text(0) + ")") + ")");
      // Unlike left and right, substr fails on a negative length as T-SQL does.
      case "LEFT" -> "substr(%s, 1, %s)".formatted(text(0), integer(1));
      case "RIGHT" -> "reverse(substr(reverse(%s), 1, %s))".formatted(text(0), integer(1));
      case "SUBSTRING" -> "substr(%s, %s, %s)".formatted(text(0), integer(1), integer(2));
      case "TRIM" -> "btrim(" + (count == 1 ? text(0) : text(1) + ", " + text(0)) + ")";
      case "UPPER", "LOWER" -> Template.fill(CHANGED_CASE.formatted(call.text()), text(0));
      case "REPLICATE" -> repeated(text(0), integer(1));
      case "SPACE" -> repeated("' '", integer(0));
      case "CHARINDEX" -> typed(position(count == 3 ? integer(2) : "1"));
      case "REPLACE" ->
          typed(ignoresCase() ? replacedInAnyCase() : "REPLACE(" + textsFrom(0) + ")");
      case "STUFF" ->
          Template.fill(
              "CASE WHEN @1 BETWEEN 1 AND length(@0) AND @2 >= 0 THEN overlay(@0 PLACING"
                  + " COALESCE(@3, '') FROM @1 FOR LEAST(@2, length(@0))) END",
              text(0),
              integer(1),
              integer(2),
              text(3));
      case "CONCAT_WS" -> typed("concat_ws(COALESCE(%s, ''), %s)".formatted(text(0), textsFrom(1)));
      case "ASCII" ->
          "get_byte(convert_to(NULLIF(left(%s, 1), ''), 'WIN1252'), 0)".formatted(text(0));
      case "UNICODE" -> "ascii(NULLIF(left(%s, 1), ''))".formatted(text(0));
      case "CHAR" ->
          Template.fill(
              "CASE WHEN @0 BETWEEN 0 AND 255 THEN convert_from(set_byte('0', 0, @0), 'WIN1252')"
                  + " END",
              integer(0));
      case "NCHAR" ->
          Template.fill("CASE WHEN @0 BETWEEN 0 AND 65535 THEN chr(@0) END", integer(0));
      default -> typed(call.text() + "(" + textsFrom(0) + ")");
    };
  }

  /** Refuses a search that the collation would let match more letters than the translation does. */
  private void requireExactSearch() {
    if (call.text().matches("CHARINDEX|REPLACE") && has(Collation::ignoresAccents)) {
      throw new Untranslated(call, call.text() + " under a collation that ignores accents");
    }
    if (call.text().matches("[LR]?TRIM") && call.args().size() > 1) {
      Expr trimmed = call.arg(call.text().equals("TRIM") ? 0 : 1).withoutImplicitCast();
      boolean hasNoLetters =
          trimmed.is(Op.STRING) && trimmed.text().codePoints().noneMatch(Character::isLetter);
      if (!hasNoLetters && (ignoresCase() || has(Collation::ignoresAccents))) {
        throw new Untranslated(
            call, call.text() + " of letters under a collation that ignores case or accents");
      }
    }
  }

  private String withPairsAsTwo(String text) {
    return has(Collation::splitsPairs)
        ? "regexp_replace(%s COLLATE \"C\", %s, '..', 'g')"
            .formatted(text, Template.quoted("[\\U00010000-\\U0010FFFF]"))
        : text;
  }

  private String repeated(String text, String times) {
    int size = call.type().size();
    return typed(
        Template.fill(
            "CASE WHEN @1 >= 0 THEN repeat(@0, "
                + (size == 0 ? "@1" : "LEAST(@1, " + size + ")")
                + ") END",
            text,
            times));
  }

  private String position(String start) {
    return Template.fill(
        "CASE WHEN @0 || @1 IS NULL OR @2 IS NULL THEN NULL WHEN length(@0) = 0 THEN 0 ELSE"
            + " COALESCE(NULLIF(strpos(substr(@1, GREATEST(@2, 1)), @0), 0) + GREATEST(@2, 1) - 1,"
            + " 0) END",
        searched(0),
        searched(1),
        start);
  }

  private String searched(int index) {
    return ignoresCase()
        ? Template.fill(CHANGED_CASE.formatted("LOWER"), text(index))
        : text(index);
  }

  /** The prefix {@code ***=} makes PostgreSQL read the pattern as plain text. */
  private String replacedInAnyCase() {
    return Template.fill(
        "CASE WHEN @1 = '' THEN @0 ELSE regexp_replace(@0 COLLATE \"und-x-icu\", '***=' || @1"
            + " COLLATE \"und-x-icu\", replace(@2, chr(92), chr(92) || chr(92)) COLLATE"
            + " \"und-x-icu\", 'gi') COLLATE \"default\" END",
        text(0),
        text(1),
        text(2));
  }

  private boolean ignoresCase() {
    return has(Collation::ignoresCase);
  }

  private boolean has(Predicate<Collation> rule) {
    Collation collation = Types.collationOf(call.args().stream().map(Expr::type).toList());
    return collation != null && rule.test(collation);
  }

  private String textsFrom(int first) {
    return IntStream.range(first, call.args().size()).mapToObj(this::text).collect(joining(", "));
  }

  private String text(int index) {
    return writer.text(call.arg(index));
  }

  private String integer(int index) {
    return writer.integer(call.arg(index));
  }

  private String typed(String sql) {
    return PostgresCasts.as(sql, call.type());
  }
}
