package io.tidemark.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A query of TPC-H and its answer at scale 0.01, as the generator's jar has them. */
public record TpchQuery(int number) {
  /** What T-SQL leaves of a quotient of two sums. It cuts the rest off. */
  public static final int QUOTIENT_DECIMALS = 6;

  private static final Pattern LIMIT = Pattern.compile("LIMIT (\\d+)");

  public String fact() {
    return "fact.Q" + number;
  }

  /** Without its LIMIT, which a fact cannot have. */
  public String text() {
    return LIMIT.matcher(read("sql")).replaceFirst("");
  }

  /** The text with its literals and functions as T-SQL spells them. */
  public static String inTsql(String text) {
    return text.replaceAll("(?i)\\bdate(?: ('.*?')|\\(('.*?')\\))", "CAST($1$2 AS date)")
        .replaceAll(
            "(?i)(CAST\\('[-\\d]+' AS date\\)) (?:\\+|(-)) INTERVAL '(\\d+)' (\\w+)",
            "DATEADD($4, $2$3, $1)")
        .replaceAll("decimal '(.*?)'", "$1")
        .replace("extract(YEAR FROM ", "DATEPART(year, ")
        .replace("substr(", "SUBSTRING(");
  }

  /** For PostgreSQL, which would keep more decimals of a quotient, and a key's trailing spaces. */
  public String oracle() {
    String truncated = "trunc($0, " + QUOTIENT_DECIMALS + ")";
    return text()
        .replaceAll("c_address|c_comment", "rtrim($0)")
        .replaceAll("avg\\(\\w+\\)", truncated)
        .replaceAll("(?s)(100.00 \\* )?sum\\(CASE.*END\\) / sum\\(.*?\\)(?= AS )", truncated);
  }

  /** The fact's rows, with the query's ORDER BY and LIMIT. */
  public List<String> answerIn(Db warehouse) {
    int order = text().indexOf("ORDER BY");
    List<String> rows =
        warehouse.rows(
            "SELECT * FROM %s_Current %s"
                .formatted(fact(), order < 0 ? "" : text().substring(order)));
    Matcher limit = LIMIT.matcher(read("sql"));
    return limit.find() ? rows.stream().limit(Long.parseLong(limit.group(1))).toList() : rows;
  }

  public List<String> publishedAnswer() {
    return read("result")
        .lines()
        .filter(line -> !line.startsWith("--") && !line.isBlank())
        .toList();
  }

  private String read(String extension) {
    try (InputStream in =
        TpchTable.class.getResourceAsStream("queries/q" + number + "." + extension)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
