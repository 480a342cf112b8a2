package io.tidemark.tsql;

import static java.util.Objects.requireNonNull;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import java.util.Optional;

/**
 * The SQL of one node that compares texts under their collation, for PostgreSQL.
 *
 * <p>The sandbox stands in for SQL Server, and takes texts for equal only if they {@linkplain
 * PostgresCollation#surely surely} are. A warehouse takes them for equal if they {@linkplain
 * PostgresCollation#perhaps perhaps} are, and its views fail where that is in doubt.
 */
record PostgresComparison(Expr node, PostgresWriter writer) {

  static String key(String text, SqlType as, boolean inWarehouse) {
    PostgresCollation collation = PostgresCollation.of(as);
    return "rtrim(" + (inWarehouse ? collation.perhaps(text) : collation.surely(text)) + ")";
  }

  /** The SQL of a comparison. */
  String sql() {
    return "(%s %s %s)".formatted(side(0), node.text(), side(1));
  }

  private String side(int index) {
    return isEquality() ? key(text(index), type(), inWarehouse()) : inOrder(text(index));
  }

  /** A row of two sort keys. Both are NULL for a NULL text, so the comparison is then unknown. */
  private String inOrder(String text) {
    return "(%s, %s)".formatted(collation().order(text), key(text, type(), false));
  }

  String like() {
    String regex = PostgresLike.regex(node, writer);
    if (!type().folds()) {
      return "(" + text(0) + " ~ " + regex + ")";
    } else if (!inWarehouse() && requireNonNull(type().collation()).ignoresAccents()) {
      return "(%s ~ %s)".formatted(collation().surely(text(0)), collation().surely(regex));
    }
    boolean anyCase = requireNonNull(type().collation()).ignoresCase();
    return "((%s COLLATE \"und-x-icu\") %s (%s COLLATE \"und-x-icu\"))"
        .formatted(text(0), anyCase ? "~*" : "~", regex);
  }

  /** The SQL of MIN or MAX. */
  String extreme() {
    String direction = node.text().equals("MAX") ? " DESC" : "";
    return "(array_agg(%s ORDER BY %s%s, %s%3$s, %1$s) FILTER (WHERE %1$s IS NOT NULL))[1]"
        .formatted(text(0), collation().order(text(0)), direction, key(text(0), type(), false));
  }

  String isInDoubt() {
    if (node.is(Op.LIKE)) {
      return "(%s <> (%s ~ %s))"
          .formatted(
              like(),
              collation().perhaps(text(0)),
              collation().perhaps(PostgresLike.regex(node, writer)));
    } else if (node.is(Op.COMPARE)) {
      return isEquality()
          ? "(%s <> %s AND %s = %s)"
              .formatted(key(text(0), type(), false), key(text(1), type(), false), side(0), side(1))
          : collation().isOrderInDoubt(text(0), text(1));
    } else if (node.text().matches("MIN|MAX")) {
      return "(MIN(%s) <> MAX(%1$s) AND EXISTS (SELECT FROM (SELECT %s AS best, array_agg(%1$s) AS texts OFFSET 0) AS once, unnest(texts) AS other WHERE %s))"
          .formatted(text(0), extreme(), collation().isOrderInDoubt("best", "other"));
    }
    String value = writer.text(node.is(Op.AGGREGATE) ? node.arg(0) : node);
    return node.is(Op.AGGREGATE)
        ? "(COUNT(DISTINCT %s) <> COUNT(DISTINCT %s))"
            .formatted(key(value, type(), false), key(value, type(), true))
        : "(MIN(%1$s) <> MAX(%1$s))".formatted(key(value, type(), false));
  }

  /**
   * What PostgreSQL must refuse as a warehouse, because it could not even detect a wrong result.
   */
  Optional<String> obstacle() {
    boolean losesCharacters =
        node.is(Op.CAST)
            && node.type().is(Family.TEXT)
            && !Types.isUnicode(node.type())
            && Types.isUnicode(node.arg(0).type());
    if (losesCharacters || (node.text().matches("ASCII|CHAR") && node.is(Op.CALL))) {
      return Optional.of("a text that depends on the code page");
    } else if (node.is(Op.COMPARE)
        && !isEquality()
        && node.arg(0).type().name().equals("uniqueidentifier")) {
      return Optional.of("the order of uniqueidentifier");
    } else if ((node.calls("UPPER") || node.calls("LOWER"))
        && type().collation() != null
        && collation().hasDotlessI()) {
      return Optional.of(node.text() + " under a collation with a dotless i");
    } else if (node.args().stream().noneMatch(arg -> arg.type().folds())) {
      return Optional.empty();
    } else if (node.is(Op.LIKE) && type().folds() && !collation().matchesByLetter()) {
      return Optional.of("LIKE under a collation whose language has rules of its own for letters");
    } else if (node.is(Op.LIKE)
        && node.arg(1).text().replace("0-9", "").matches("(?s).*\\[[^]]+-.*")) {
      return Optional.of("a range of letters in LIKE, which follows the collation's order");
    }
    boolean searches =
        node.text().matches("CHARINDEX|REPLACE|GREATEST|LEAST")
            || (node.text().matches("[LR]?TRIM") && node.args().size() > 1);
    return Optional.of(node.text() + " under a collation that is not binary")
        .filter(any -> node.is(Op.CALL) && searches);
  }

  private boolean isEquality() {
    return node.text().matches("=|<>");
  }

  private boolean inWarehouse() {
    return node.contains(Op.STORED);
  }

  private SqlType type() {
    return node.is(Op.STORED)
        ? node.type()
        : Types.common(node.args().stream().map(arg -> TextLengths.asText(arg.type())).toList());
  }

  private PostgresCollation collation() {
    return PostgresCollation.of(type());
  }

  private String text(int index) {
    return writer.text(node.arg(index));
  }
}
