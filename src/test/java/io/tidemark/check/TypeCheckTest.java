package io.tidemark.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.ValueType;
import io.tidemark.sql.Parser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypeCheckTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          bigint        | int           | true
          int           | bigint        | false
          decimal(38,6) | decimal(20,6) | true
          decimal(38,6) | decimal(38,4) | false
          decimal(38,6) | float         | false
          decimal(10,0) | int           | false
          nvarchar(10)  | varchar(max)  | true
          date          | datetime      | false
          """)
  void onlyATypeWithTheSameValuesAgrees(String ours, String described, boolean agrees) {
    ValueType type =
        Parser.expression("CAST(NULL AS " + ours + ")").type().valueType().orElseThrow();

    assertThat(TypeCheck.agrees(type, described)).isEqualTo(agrees);
  }
}
