package io.tidemark.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.tidemark.model.TableName;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          staging.Sales       | staging | Sales
          Sales               | dbo     | Sales
          Order Details       | dbo     | Order Details
          [Order Details]     | dbo     | Order Details
          dbo.[Order Details] | dbo     | Order Details
          "a"."b""c"          | a       | b"c
          [a.b] . [c]]d]      | a.b     | c]d
          [“a”].Owner’s       | “a”     | Owner’s
          Ventes . Détail     | Ventes  | Détail
          販売.明細           | 販売    | 明細
          """)
  void readsTables(String typed, String schema, String name) {
    assertThat(Names.table(typed)).isEqualTo(new TableName(schema, name));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Sales.dbo.Orders | 3 parts
          Sales..Orders    | 3 parts
          dbo.             | missing
          []               | missing
          [Orders          | do not enclose
          “fact.Sales”     | curly quote “
          fact.‘Sales’     | curly quote ‘
          [Order] Details  | do not enclose
          """)
  void refusesWhatIsNotATable(String typed, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Names.table(typed))
        .withMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "form, from",
    "PASSWORD_ENV, password-env",
    "user, username",
    "mesures, measures",
    "colour,",
    "'',"
  })
  void suggestsOnlyWhatIsNear(String typed, String meant) {
    List<String> known = List.of("from", "username", "password-file", "password-env", "measures");
    assertThat(Names.suggest(typed, known).orElse(null)).isEqualTo(meant);
  }
}
