package io.tidemark.delta;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import java.util.List;
import java.util.stream.Stream;

/**
 * A condition {@code key = value}, by which a stored key can be looked up once the value is known.
 */
public record Equality(Expr key, Expr value) {
  /** A condition that equates two keys is read both ways. */
  public static Stream<Equality> among(List<Expr> conditions) {
    return conditions.stream()
        .filter(each -> each.is(Op.COMPARE) && each.text().equals("="))
        .flatMap(
            each ->
                Stream.of(
                    new Equality(each.arg(0), each.arg(1)), new Equality(each.arg(1), each.arg(0))))
        .filter(each -> each.key.is(Op.STORED) && each.key.text().startsWith("k"));
  }

  /** Whether rows of this input can be looked up by it, from values of other inputs. */
  boolean finds(int input) {
    return key.input() == input && !value.inputs().isEmpty() && !value.inputs().contains(input);
  }
}
