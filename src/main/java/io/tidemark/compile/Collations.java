package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.Collation;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.sql.Refused;
import io.tidemark.tsql.Types;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each text the collation that SQL Server would, wherever it is computed. */
record Collations(Compilation compilation) {

  /**
   * Resolves a COLLATE, and gives the database's collation to a text that has none, such as a
   * literal.
   */
  Expr withDefault(Expr node) {
    if (!node.type().is(Family.TEXT)) {
      return node;
    }
    Collation collation = node.type().collation();
    if (node.is(Op.COLLATE)) {
      return node.typed(node.type().collated(namedBy(node)));
    }
    return collation == null
        ? node.typed(node.type().collated(compilation.source.defaultCollation()))
        : node;
  }

  private Collation namedBy(Expr collate) {
    String name = collate.text();
    if (name.equalsIgnoreCase("DATABASE_DEFAULT")) {
      Collation ofDatabase = compilation.source.defaultCollation();
      name = ofDatabase == null ? "Latin1_General_BIN2" : ofDatabase.name();
    }
    Collation named = Collation.of(name, Collation.Rank.NAMED);
    if (named == null) {
      throw new Refused(
          collate.at(), name + " is not a collation. Name one, such as Latin1_General_CI_AS.");
    }
    return named;
  }

  /** Adds COLLATE to the value if the source would otherwise not give it the type's collation. */
  Expr as(Expr value, SqlType type) {
    Collation wanted = type.collation();
    if (wanted == null || !value.type().is(Family.TEXT)) {
      return value;
    }
    Collation own =
        value.contains(Op.COLUMN)
            ? value.type().collation()
            : compilation.source.defaultCollation();
    boolean same =
        wanted.rank() == Collation.Rank.CONFLICT
            || (own != null && own.name().equalsIgnoreCase(wanted.name()));
    return (same ? value : Expr.of(Op.COLLATE, wanted.name(), value))
        .typed(value.type().collated(wanted));
  }

  /**
   * Gives all the texts under a node the collation that wins at that node. The warehouse needs
   * this, because its stored texts do not carry the source's collations.
   */
  static Expr settled(Expr node) {
    List<SqlType> texts =
        node.args().stream().map(Expr::type).filter(type -> type.is(Family.TEXT)).toList();
    if (texts.isEmpty()) {
      return node;
    }
    boolean givesText = node.type().is(Family.TEXT);
    SqlType common = givesText ? node.type() : Types.common(texts);
    if (!givesText && !node.is(Op.IS_NULL)) {
      requireOne(common, node);
    }
    Expr settled = node.mapArgs(arg -> under(arg, common.collation()));
    if (node.is(Op.COLLATE)) {
      return settled.arg(0).typed(node.type());
    }
    // Both sides become Unicode, so that an index on either can serve the comparison.
    return node.is(Op.COMPARE) && common.folds() && Types.isUnicode(common)
        ? settled.mapArgs(Collations::asUnicode)
        : settled;
  }

  static void requireOne(SqlType text, Expr where) {
    Collation collation = text.collation();
    if (collation != null && collation.rank() == Collation.Rank.CONFLICT) {
      throw new Refused(
          where.at(),
          "These texts have different collations, which SQL Server refuses too. Add COLLATE to one,"
              + " as in COLLATE DATABASE_DEFAULT.");
    }
  }

  private static Expr under(Expr value, @Nullable Collation collation) {
    return value.type().is(Family.TEXT) && collation != null
        ? value
            .mapArgs(arg -> under(arg, collation))
            .typed(value.type().collated(new Collation(collation.name(), Collation.Rank.COLUMN)))
        : value;
  }

  private static Expr asUnicode(Expr side) {
    return side.is(Op.STORED)
        ? side.typed(SqlType.text(side.type().size()).collated(side.type().collation()))
        : side;
  }
}
