package io.tidemark.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A form of an expression that ignores layout, quoting, and letter case outside its strings. */
public final class Canonical {
  private Canonical() {}

  public static String of(String expression) {
    return of(expression, column -> Optional.empty());
  }

  /** Also replaces each quoted column that has a formula with that formula. */
  public static String of(String expression, Function<String, Optional<String>> formulas) {
    String text =
        SqlToken.split(expression).stream()
            .map(
                token ->
                    Optional.of(token)
                        .filter(any -> token.kind() == SqlToken.Kind.QUOTED)
                        .flatMap(column -> formulas.apply(column.unquoted()))
                        .map(formula -> "(" + formula + ")")
                        .orElse(token.text()))
            .collect(joining(" "));
    try {
      return Printer.print(inLowerCase(Parser.expression(text)));
    } catch (Refused notTsql) {
      // The sandbox's formulas are in PostgreSQL's syntax, as facts of formats 1 and 2 may be.
      return String.join(" ", words(text));
    }
  }

  /** What a canonical condition joins by AND. */
  public static List<String> conjuncts(String condition) {
    try {
      return conjuncts(Parser.expression(condition)).map(Printer::print).toList();
    } catch (Refused notTsql) {
      return List.of(condition);
    }
  }

  private static Stream<Syntax> conjuncts(Syntax node) {
    return node.is(Syntax.Kind.AND)
        ? node.args().stream().flatMap(Canonical::conjuncts)
        : Stream.of(node);
  }

  /**
   * Replaces a formula with its computed column. Formats 1 and 2 stored the formula written out.
   */
  public static String withoutFormula(String expression, String column, String formula) {
    String pattern =
        words("(" + formula + ")").stream()
            .map(
                word ->
                    "(?:%s|%s)".formatted(Pattern.quote(word), Pattern.quote(Names.bracket(word))))
            .collect(joining(" ?"));
    return expression.replaceAll(pattern, Matcher.quoteReplacement(Names.bracket(column)));
  }

  /** Its tokens, without the quoting and letter case that do not count. */
  public static List<String> words(String text) {
    return SqlToken.split(text).stream()
        .map(
            token ->
                token.kind() == SqlToken.Kind.STRING
                    ? token.text().replaceFirst("^N", "n")
                    : token.unquoted().toLowerCase(Locale.ROOT))
        .toList();
  }

  private static Syntax inLowerCase(Syntax node) {
    return node.is(Syntax.Kind.NAME) || node.is(Syntax.Kind.COLLATE) || node.is(Syntax.Kind.NUMBER)
        ? Syntax.of(
            node.kind(),
            node.text().toLowerCase(Locale.ROOT),
            node.mapArgs(Canonical::inLowerCase).args())
        : node.mapArgs(Canonical::inLowerCase);
  }
}
