package io.tidemark.ir;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query in an expression, or after APPLY. It never reads outer rows directly: each outer value is
 * a parameter, which the {@link Expr.Op#SUBQUERY} that stands for it passes as an argument.
 *
 * @param test for {@link Kind#ANY}, the comparison of a parameter with its column
 */
public record Subquery(
    Kind kind,
    List<Rel.Column> parameters,
    Rel rows,
    List<Rel.Column> columns,
    @Nullable Expr test) {
  public enum Kind {
    /** Its one value, or NULL without a row. */
    VALUE,
    EXISTS,
    /**
     * Whether the test holds for some row. If it holds for none and is unknown for some, so is the
     * result.
     */
    ANY,
    /** All its rows, for {@link Rel.Apply}. */
    ROWS
  }

  public Subquery withRows(Rel other) {
    return new Subquery(kind, parameters, other, columns, test);
  }

  /** Its parameters, with the values that one use gives them. */
  public List<Rel.Column> given(Expr use) {
    return IntStream.range(0, parameters.size())
        .mapToObj(i -> parameters.get(i).with(use.arg(i)))
        .toList();
  }
}
