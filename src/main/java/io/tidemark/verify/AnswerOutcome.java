package io.tidemark.verify;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a fact's view compares with its own query, run on the source.
 *
 * @param strays the first few of the rows that differ
 * @param failure why nothing was compared, if the query or the view fails
 * @param tied whether rows differ, but may both be right, since the query's ORDER BY has ties
 */
public record AnswerOutcome(
    Difference.Counts counts, List<Stray> strays, @Nullable String failure, boolean tied) {

  /**
   * A row that only one side has. A text that has several spellings is given in a normalized form.
   */
  public record Stray(List<@Nullable Object> values, boolean inQuery) {}

  static AnswerOutcome failed(String why) {
    return new AnswerOutcome(new Difference.Counts(0, 0), List.of(), why, false);
  }

  AnswerOutcome asTied() {
    return new AnswerOutcome(counts, strays, failure, true);
  }

  /** How many rows count as drift. A failure counts as one, and tied rows as none. */
  public long differing() {
    return failure != null ? 1 : tied ? 0 : counts.differing();
  }
}
