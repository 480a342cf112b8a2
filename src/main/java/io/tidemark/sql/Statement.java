package io.tidemark.sql;

import io.tidemark.model.TableName;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes a fact's SELECT for a source that speaks T-SQL, in the user's own words. */
public final class Statement {
  private Statement() {}

  /**
   * Most queries run as they are. One is written out if it names a fact, which the source does not
   * have, or a view that reads the clock or has hints, or if a star now stands for more columns.
   *
   * @param narrowed for each table that has gained columns, those that its star stood for at first
   */
  public static String of(WholeQuery whole, Map<TableName, List<String>> narrowed) {
    if (!narrowed.isEmpty() || whole.named().stream().anyMatch(Statement::needsWritingOut)) {
      return new WrittenOut(whole, narrowed).statement();
    }
    Parser.Words words = Parser.wordsOf(whole.text());
    return words.text().substring(words.start(), words.end());
  }

  private static boolean needsWritingOut(WholeQuery.Named named) {
    return named.isFact()
        || WholeQuery.namesTheClock(named.text())
        || !Parser.wordsOf(named.text()).text().equals(named.text());
  }

  /** With a fixed time for each call of the clock. */
  public static String at(String statement, OffsetDateTime now) {
    String calls =
        replaced(
            statement,
            3,
            tokens ->
                tokens.get(0).isAny(SqlFunctions.CLOCK)
                        && tokens.get(1).is("(")
                        && tokens.get(2).is(")")
                    ? literal(tokens.get(0).upper(), now)
                    : null);
    return replaced(
        calls, 1, tokens -> tokens.get(0).is("CURRENT_TIMESTAMP") ? literal("GETDATE", now) : null);
  }

  private static String literal(String function, OffsetDateTime now) {
    OffsetDateTime time =
        function.contains("UTC") ? now.withOffsetSameInstant(ZoneOffset.UTC) : now;
    return "CAST('%s' AS %s)"
        .formatted(
            DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time),
            function.startsWith("SYS") ? "datetime2" : "datetime");
  }

  /** Replaces each run of {@code length} tokens for which the change returns a text. */
  private static String replaced(
      String sql, int length, Function<List<SqlToken>, @Nullable String> change) {
    List<SqlToken> tokens = SqlToken.split(sql);
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (int i = 0; i + length <= tokens.size(); i++) {
      String other =
          tokens.get(i).at() < copied ? null : change.apply(tokens.subList(i, i + length));
      if (other != null) {
        SqlToken last = tokens.get(i + length - 1);
        result.append(sql, copied, tokens.get(i).at()).append(other);
        copied = last.at() + last.text().length();
      }
    }
    return result + sql.substring(copied);
  }
}
