package io.tidemark.source.cdc;

import io.tidemark.jdbc.Sql;
import io.tidemark.protocol.Counts;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;

/**
 * Estimates from a sample whether summing a table in the source would shrink it. Where keys hardly
 * repeat, that would only group them once more than the receiver does anyway.
 */
final class KeyRepeats {
  private static final long SAMPLE_ROWS = 50_000;
  private static final long ROWS_WORTH_ASKING = 4 * SAMPLE_ROWS;
  private static final double ROWS_PER_KEY_WORTH_SUMMING = 1.5;

  private KeyRepeats() {}

  static boolean areWorthSumming(Sql sql, TableRead query, long tableRows) throws SQLException {
    if (tableRows < ROWS_WORTH_ASKING) {
      return true;
    }
    double share = (double) SAMPLE_ROWS / tableRows;
    String percent = BigDecimal.valueOf(100 * share).toPlainString();
    String sample =
        sql.dialect().quote(query.table().name()) + SourceDialect.of(sql.dialect()).sample(percent);
    Counts counts = query.count(sql, new Rows(sample, Rows.NEVER, List.of()));
    // Two rows with the same key are both sampled with a probability of share squared, so the
    // repeats are scaled up by 1 / share. Pages are sampled whole, which overestimates the repeats
    // of neighbouring rows. That errs towards summing, which never costs much more.
    double rowsPerKey = 1 + 2.0 * (counts.examined() - counts.sent()) / (counts.examined() * share);
    return counts.examined() < SAMPLE_ROWS / 10 || rowsPerKey >= ROWS_PER_KEY_WORTH_SUMMING;
  }
}
