package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType.Family;
import io.tidemark.sql.Refused;
import io.tidemark.tsql.Typing;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Makes texts equal in the warehouse, which compares characters, when they are in the source. */
record Collations(Compilation compilation) {
  /**
   * The texts that are to be compared with each other, in upper case if their collation ignores it.
   */
  List<Expr> comparable(List<Expr> texts) {
    List<String> collations = collationsOf(texts);
    if (collations.stream().anyMatch(name -> name.matches("(DATABASE|CATALOG)_DEFAULT_"))) {
      throw new Refused(
          texts.get(0).at(),
          "The warehouse compares this text, and a default collation does not say whether case"
              + " counts. Name the collation, as in COLLATE Latin1_General_CI_AS.");
    }
    if (collations.size() > 1 || collations.stream().anyMatch(name -> name.contains("_AI_"))) {
      throw new Refused(
          texts.get(0).at(),
          "This text's collation ignores accents or differs between the tables, so the warehouse"
              + " cannot compare it as the source does. Use another key, or add COLLATE with an"
              + " accent-sensitive collation.");
    }
    return collations.stream().anyMatch(name -> name.contains("_CI_"))
        ? texts.stream().map(Collations::upper).toList()
        : texts;
  }

  /** Those that COLLATE names, or else those of the columns that the texts are made of. */
  private List<String> collationsOf(List<Expr> texts) {
    List<Expr> nodes = texts.stream().flatMap(Collations::textNodes).toList();
    List<String> named = namedIn(texts);
    if (!named.isEmpty()) {
      return named;
    }
    List<String> own =
        ofColumns(nodes.stream().filter(node -> node.is(Op.COLUMN)).map(compilation::column));
    if (!own.isEmpty()) {
      return own;
    }
    // Any other text has the database's collation, as the first column most likely does.
    Stream<SourceSchema.Column> all =
        compilation.uses.stream().flatMap(table -> table.columns().stream());
    return ofColumns(all).stream().limit(1).toList();
  }

  /**
   * In T-SQL one branch's COLLATE governs the whole column, and here each branch goes its own way.
   */
  static List<Expr> requireSameInEach(List<Expr> branches) {
    for (Expr value : branches) {
      if (!value.is(Op.NULL) && !namedIn(List.of(value)).equals(namedIn(branches))) {
        throw new Refused(
            value.at(),
            "Another branch of this UNION ALL has COLLATE on this column. Write the same in each.");
      }
    }
    return branches;
  }

  private static List<String> namedIn(List<Expr> texts) {
    return spelled(
        texts.stream()
            .flatMap(Collations::textNodes)
            .filter(node -> node.is(Op.COLLATE))
            .map(Expr::text));
  }

  private static List<String> ofColumns(Stream<SourceSchema.Column> columns) {
    return spelled(columns.flatMap(column -> Stream.ofNullable(column.collation())));
  }

  /** So that each part of a name is followed by an underscore. */
  private static List<String> spelled(Stream<String> names) {
    return names.map(name -> name.toUpperCase(Locale.ROOT) + "_").distinct().toList();
  }

  /** The nodes whose text goes into the value, which those in a CASE's conditions do not. */
  private static Stream<Expr> textNodes(Expr value) {
    return value.type().is(Family.TEXT)
        ? Stream.concat(Stream.of(value), value.args().stream().flatMap(Collations::textNodes))
        : Stream.empty();
  }

  /** Only the source knows its upper case, so this goes down to what one table gives. */
  private static Expr upper(Expr text) {
    if (!text.type().is(Family.TEXT)) {
      return text;
    }
    Expr plain = Portable.spelledOut(text);
    boolean passesOn =
        plain.is(Op.CASE)
            || plain.calls("COALESCE")
            || plain.is(Op.IF_PRESENT)
            || Portable.isWiderText(plain);
    return text.inputs().size() > 1 && passesOn
        ? plain.mapArgs(arg -> upper(Portable.explicit(arg)))
        : Typing.of(Op.CALL, "UPPER", Portable.explicit(text));
  }
}
