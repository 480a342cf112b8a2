package io.tidemark.warehouse.fact;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Node;
import io.tidemark.jdbc.Fragment;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.tsql.SqlWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Refuses rows that a fact with a key cannot have. Other facts store a failing row, and their views
 * fail until it is corrected. This kind cannot, since a version stays in its history for good.
 */
record KeyCheck(FactTable fact, PublishSql sql) {
  /** Takes netted rows, with the columns {@code k0..} and {@code m0..}. */
  void requireSound(Fragment rows) throws SQLException {
    Node.Finish finish = requireNonNull(fact.definition().plan().finish());
    List<Node.Failure> failures =
        Stream.concat(finish.parts().get(0).failures().stream(), finish.refusals().stream())
            .toList();
    SqlWriter writer = fact.shape().dialect().writer(SqlWriter::stored);
    String anyNull =
        finish.key().stream().map(place -> "k" + place + " IS NULL").collect(joining(" OR "));
    List<String> conditions =
        new ArrayList<>(failures.stream().map(each -> writer.write(each.condition())).toList());
    conditions.add("MAX(CASE WHEN m0 > 0 AND (%s) THEN 1 ELSE 0 END) = 1".formatted(anyNull));
    conditions.add("MAX(m0) > 1");

    String cases =
        IntStream.range(0, conditions.size())
            .mapToObj(i -> "WHEN %s THEN %s".formatted(conditions.get(i), i))
            .collect(joining(" "));
    long found = sql.number(Fragment.of("SELECT CASE %s ELSE -1 END FROM (%s) t", cases, rows));
    if (found > failures.size()) {
      throw repeated();
    } else if (found == failures.size()) {
      throw badKey("has a row whose key is NULL");
    } else if (found >= 0) {
      throw new TidemarkException(
          ErrorCode.VALUE_OVERFLOW,
          "%s %s Nothing was written. Then run `tidemark resync`, and start the job."
              .formatted(fact.definition().table(), failures.get((int) found).why()));
    }
  }

  /** The same for all of the fact's rows, among which no key may repeat. */
  void requireAllSound() throws SQLException {
    Fragment totals = Fragment.of("%s", fact.totals("1 = 1"));
    requireSound(totals);
    KeyMatch match = new KeyMatch(fact);
    String key =
        fact.definition().plan().key().stream().map(match::compared).collect(joining(", "));
    if (sql.exists(
        Fragment.of("SELECT 1 AS one FROM (%s) d GROUP BY %s HAVING SUM(m0) > 1", totals, key))) {
      throw repeated();
    }
  }

  TidemarkException repeated() {
    boolean hasText = fact.definition().plan().key().stream().anyMatch(fact::isText);
    return badKey(
        hasText
            ? "has several rows whose keys are equal in the warehouse's collation, if not in the"
                + " source's"
            : "has several rows with one key");
  }

  private TidemarkException badKey(String what) {
    return new TidemarkException(
        ErrorCode.BAD_KEY,
        "%s %s (%s). Nothing was written. `tidemark check --rows` shows them. Correct the source or the query, then run `tidemark resync`, and start the job."
            .formatted(
                fact.definition().table(),
                what,
                String.join(", ", fact.definition().plan().keyNames())));
  }
}
