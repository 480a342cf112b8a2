package io.tidemark.warehouse.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.model.IncrementId;
import io.tidemark.model.Key;
import io.tidemark.model.Row;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.state.StagingTable;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SQL Server has no unbounded decimal, and keeps one as decimal(38,10). */
class BulkRowsTest {
  private static final StagingTable STAGING =
      new StagingTable(
          1, new StagingTable.Layout(List.of(), List.of(ValueType.decimal(0, 0)), false));

  @Test
  void tenDecimalsAreKept() {
    BulkRows rows = bulk("0.123456789100");

    assertThat(rows.next()).isTrue();
    assertThat(rows.getRowData()).endsWith(new BigDecimal("0.1234567891"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.12345678912", "12345678901234567890123456789"})
  void aNumberThatWouldChangeIsRefusedAndNotQuoted(String number) {
    assertThatThrownBy(() -> bulk(number))
        .isInstanceOf(UnstorableValue.class)
        .hasMessageContaining("decimal(38,10)")
        .hasMessageNotContaining("12345");
  }

  private static BulkRows bulk(String number) {
    return new BulkRows(
        STAGING,
        new IncrementId(1, 1),
        1,
        List.of(new Row(Key.of(List.of()), new BigDecimal(number))));
  }
}
