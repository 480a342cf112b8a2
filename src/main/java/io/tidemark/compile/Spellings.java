package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.Collation;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.tsql.Typing;
import java.util.List;
import java.util.stream.Stream;

/**
 * Works out where the spelling of a text matters. T-SQL takes texts for equal if they differ only
 * in trailing spaces, or in what their collation ignores, such as case. A stored key keeps its case
 * and accents, but loses its trailing spaces.
 */
final class Spellings {
  static final int LONGEST_SIZED = 4000;

  private Spellings() {}

  /** Whether trailing spaces count in the node's arguments, given whether they do in its result. */
  static boolean spacesCount(Expr node, boolean inResult) {
    return switch (node.op()) {
      case COMPARE, IN, IS_NULL, AND, OR, NOT -> false;
      case CASE, COLLATE, IF_PRESENT, UNLESS -> inResult;
      case CAST -> inResult && node.type().is(Family.TEXT);
      case CALL ->
          node.text().matches("COALESCE|ISNULL|NULLIF|UPPER|LOWER")
              ? inResult
              : !(node.text().matches("LEN|RTRIM|TRIM") && node.args().size() == 1);
      default -> true;
    };
  }

  /** Appends a dot, so that the text keeps its trailing spaces when it is stored as a key. */
  static Expr marked(Expr text) {
    int size = text.type().size();
    Expr roomy = Typing.cast(text, SqlType.text(size == 0 || size >= LONGEST_SIZED ? 0 : size));
    return Typing.of(Op.ARITHMETIC, "+", roomy, Expr.of(Op.STRING, ".").typed(SqlType.text(1)));
  }

  static Expr unmarked(Expr stored, SqlType type) {
    return Expr.of(Op.UNMARKED, "", stored).typed(type);
  }

  /**
   * Whether these texts are equal only if they are spelled alike, so that no collation is needed.
   * That is true of a date in digits, and of a CASE among labels that differ in more than case.
   */
  static boolean areFixed(List<Expr> texts) {
    List<Expr> parts = texts.stream().flatMap(Spellings::textsIn).toList();
    List<String> labels =
        parts.stream().filter(part -> part.is(Op.STRING)).map(Expr::text).distinct().toList();
    return parts.stream()
            .noneMatch(part -> part.is(Op.COLUMN) || part.calls("CHAR") || part.calls("NCHAR"))
        && areApart(labels)
        && (parts.stream().noneMatch(Spellings::reworksALabel)
            || (areApart(List.of(String.join("", labels).split("")))
                && parts.stream().noneMatch(part -> part.calls("UPPER") || part.calls("LOWER"))));
  }

  private static boolean areApart(List<String> texts) {
    return texts.stream().map(Collation::coarsestKey).distinct().count()
        == texts.stream().distinct().count();
  }

  /** Whether it makes a new text of labels, which may then equal another in all but its case. */
  private static boolean reworksALabel(Expr node) {
    return (node.is(Op.ARITHMETIC)
            || (node.is(Op.CALL) && !node.text().matches("COALESCE|ISNULL|NULLIF|CHOOSE|FORMAT")))
        && textsIn(node).anyMatch(part -> part.is(Op.STRING));
  }

  /** The nodes whose text goes into the value. Texts in the conditions of a CASE do not. */
  private static Stream<Expr> textsIn(Expr value) {
    return value.type().is(Family.TEXT)
        ? Stream.concat(Stream.of(value), value.args().stream().flatMap(Spellings::textsIn))
        : Stream.empty();
  }

  /** Whether the expression can have two values for two spellings of a text that it reads. */
  static boolean showIn(Expr expr, Expr text, boolean spacesCount) {
    return expr.equals(text)
        ? spacesCount || text.type().folds()
        : expr.args().stream().anyMatch(arg -> showIn(arg, text, spacesCount(expr, spacesCount)));
  }
}
