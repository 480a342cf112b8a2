package io.tidemark.tsql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.tidemark.ir.Expr;
import io.tidemark.model.SqlType;
import io.tidemark.sql.Parser;
import io.tidemark.sql.Syntax;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignsTest {
  private static final Map<String, SqlType> COLUMNS =
      Map.of(
          "Qty", SqlType.INT,
          "Few", SqlType.TINYINT,
          "IsRefund", SqlType.BIT,
          "Price", SqlType.decimal(10, 2),
          "Wide", SqlType.decimal(30, 10),
          "Widest", SqlType.decimal(36, 10),
          "Cash", SqlType.MONEY);

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          -Qty * Price / 2 => ((-Qty) * Price) / 2
          -Few * Price => (-Few) * Price
          -(Qty * Price) / 2 => (-(Qty * Price)) / 2
          -Cash * Cash * Cash => ((-Cash) * Cash) * Cash
          Qty * -1 * Price => (Qty * (-1)) * Price
          Cash * -1 * Qty * 2 => ((Cash * (-1)) * Qty) * 2
          IsRefund * -Qty * Price => (IsRefund * (-Qty)) * Price
          """)
  void aSignStaysOnTheFirstFactorWhereTheValueIsTheSame(String typed, String stored) {
    assertThat(typed(typed)).isEqualTo(typed(stored));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          Qty * -1 * Price / 2 => Qty * (-((1 * Price) / 2))
          Qty / -2 * Qty => Qty / (-(2 * Qty))
          -IsRefund * Price => -(IsRefund * Price)
          Qty * -IsRefund * Price => Qty * (-(IsRefund * Price))
          -Few * Widest => -(Few * Widest)
          Wide * -1 * Qty => Wide * (-(1 * Qty))
          Qty * -Cash * Cash => Qty * (-(Cash * Cash))
          """)
  void otherwiseItNegatesTheWholeProduct(String typed, String meant) {
    assertThat(typed(typed)).isEqualTo(typed(meant));
  }

  @Test
  void aBitAloneTakesNoSign() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> typed("(-IsRefund) * Price"))
        .withMessageContaining("T-SQL has no - for bit");
  }

  private static Expr typed(String text) {
    return typed(Parser.expression(text));
  }

  private static Expr typed(Syntax node) {
    if (node.is(Syntax.Kind.NAME)) {
      return Expr.of(Expr.Op.COLUMN, node.text()).typed(COLUMNS.get(node.text()));
    }
    List<Expr> args = node.args().stream().map(SignsTest::typed).toList();
    return Typing.typed(Expr.of(Expr.Op.valueOf(node.kind().name()), node.text(), args));
  }
}
