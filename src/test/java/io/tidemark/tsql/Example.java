package io.tidemark.tsql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * A T-SQL expression with its value, from a line of a file beside this class.
 *
 * @param babelfish how Babelfish differs from Microsoft's docs here; empty if it does not
 */
public record Example(String expression, String value, String babelfish) {
  /** Of the table that the expressions are over, in types that the sandbox has too. */
  public static final String COLUMNS =
      "ID int PRIMARY KEY, I int, Neg int, Missing int, Small smallint, Big bigint, Price"
          + " decimal(9,2), Rate decimal(9,4), F float, Flag bit, Name varchar(20), Padded"
          + " varchar(10), Digits varchar(10), NoText varchar(3), Code char(5), D date, T"
          + " datetime2(6), Clock time(3)";

  public static final String ROW =
      "1, 7, -7, NULL, 3, 5000000000, 12.35, 0.3333, 2.675, '1', 'Hello World', '  ab  ', ' 42 ',"
          + " NULL, 'ab', '2024-01-31', '2024-02-29 13:45:30.998765', '08:05:09.250'";

  /** Those over {@link #ROW}. */
  public static List<Example> all() {
    return read("expressions.txt");
  }

  public static List<Example> read(String file) {
    try (InputStream in = Example.class.getResourceAsStream(file)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isEmpty() && !line.startsWith("--"))
          .map(line -> line.split(" => | ## ", -1))
          .map(parts -> new Example(parts[0], parts[1], parts.length > 2 ? parts[2] : ""))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public boolean fails() {
    return value.equals("ERROR");
  }

  /** Drivers differ in the zeros that they put at the end of a time. */
  public static String plain(String value) {
    return value.replaceFirst("(:\\d\\d\\.\\d*?)0+$", "$1").replaceFirst("(:\\d\\d)\\.$", "$1");
  }

  @Override
  public String toString() {
    return expression;
  }
}
