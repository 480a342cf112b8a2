package io.tidemark.sql;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The built-in functions of T-SQL that give a row the same value every time. Taking a row out of a
 * total must subtract what was once added, so a function not listed here is refused.
 */
public final class SqlFunctions {
  private static final Set<String> ALLOWED =
      words(
          """
          CAST TRY_CAST CONVERT TRY_CONVERT COALESCE NULLIF ISNULL IIF CHOOSE GREATEST LEAST
          ISNUMERIC

          ABS ACOS ASIN ATAN ATN2 CEILING COS COT DEGREES EXP FLOOR LOG LOG10 PI POWER RADIANS ROUND
          SIGN SIN SQRT SQUARE TAN BIT_COUNT GET_BIT SET_BIT LEFT_SHIFT RIGHT_SHIFT

          ASCII CHAR CHARINDEX CONCAT CONCAT_WS DATALENGTH DIFFERENCE LEFT LEN LOWER LTRIM NCHAR
          PARSENAME PATINDEX QUOTENAME REPLACE REPLICATE REVERSE RIGHT RTRIM SOUNDEX SPACE STR
          STRING_ESCAPE STUFF SUBSTRING TRANSLATE TRIM UNICODE UNISTR UPPER REGEXP_COUNT
          REGEXP_INSTR REGEXP_LIKE REGEXP_REPLACE REGEXP_SUBSTR

          DATE_BUCKET DATEADD DATEDIFF DATEDIFF_BIG DATEFROMPARTS DATENAME DATEPART
          DATETIME2FROMPARTS DATETIMEFROMPARTS DATETIMEOFFSETFROMPARTS DATETRUNC DAY EOMONTH FORMAT
          MONTH SMALLDATETIMEFROMPARTS SWITCHOFFSET TIMEFROMPARTS TODATETIMEOFFSET YEAR

          BASE64_DECODE BASE64_ENCODE BINARY_CHECKSUM CHECKSUM HASHBYTES

          ISJSON JSON_PATH_EXISTS JSON_QUERY JSON_VALUE
          """);

  private static final Set<String> SUGGESTED = new TreeSet<>(ALLOWED);

  static final Set<String> OVER_MANY_ROWS =
      words(
          """
          APPROX_COUNT_DISTINCT AVG CHECKSUM_AGG COUNT COUNT_BIG CUME_DIST DENSE_RANK FIRST_VALUE
          LAG LAST_VALUE LEAD MAX MIN NTILE PERCENT_RANK PERCENTILE_CONT PERCENTILE_DISC RANK
          ROW_NUMBER STDEV STDEVP STRING_AGG SUM VAR VARP
          """);

  /** Those that take OVER, other than the aggregates. */
  public static final Set<String> WINDOW =
      words(
          "CUME_DIST DENSE_RANK FIRST_VALUE LAG LAST_VALUE LEAD NTILE PERCENT_RANK RANK"
              + " ROW_NUMBER");

  /** A query may have these, since its views can read the clock. */
  public static final Set<String> CLOCK = words("GETDATE GETUTCDATE SYSDATETIME SYSUTCDATETIME");

  private static final Set<String> CHANGING =
      words(
          """
          APP_NAME CONTEXT_INFO CRYPT_GEN_RANDOM CURRENT_TIMEZONE DB_NAME GETDATE GETUTCDATE
          HOST_NAME NEWID NEWSEQUENTIALID NOW ORIGINAL_LOGIN RAND RANDOM SCOPE_IDENTITY
          SESSION_CONTEXT SUSER_NAME SUSER_SNAME SYSDATETIME SYSDATETIMEOFFSET SYSUTCDATETIME
          USER_ID USER_NAME
          """);

  static final Set<String> DATEPART_FIRST =
      words("DATEPART DATEADD DATEDIFF DATEDIFF_BIG DATENAME DATETRUNC DATE_BUCKET");
  private static final Set<String> BY_LANGUAGE = words("ISDATE PARSE TRY_PARSE");

  /** PostgreSQL's functions, each with the nearest that T-SQL has. */
  private static final Map<String, String> FOREIGN =
      """
      ATAN2 ATN2(y, x); BTRIM TRIM(text); CEIL CEILING(x); CHAR_LENGTH LEN(text); CHR NCHAR(code);
      DATE CAST(d AS date); DATE_PART DATEPART(year, d);
      DATE_TRUNC DATETRUNC(month, d); EXTRACT DATEPART(year, d); LENGTH LEN(text); LN LOG(x);
      LPAD RIGHT(REPLICATE('0', n) + text, n); MAKE_DATE DATEFROMPARTS(y, m, d); MOD a % b;
      OVERLAY STUFF(text, start, length, other); POW POWER(x, y);
      POSITION CHARINDEX(part, text); REPEAT REPLICATE(text, n); RPAD LEFT(text + SPACE(n), n);
      STRPOS CHARINDEX(part, text); SUBSTR SUBSTRING(text, start, length); TRUNC ROUND(x, 0, 1);
      TO_CHAR CONVERT(char(10), d, 23); TO_DATE CONVERT(date, text, 23)\
      """
          .transform(all -> Stream.of(all.split(";\\s")))
          .map(entry -> entry.split(" ", 2))
          .collect(Collectors.toUnmodifiableMap(entry -> entry[0], entry -> entry[1]));

  private SqlFunctions() {}

  /** Why no fact can call this function, whatever its arguments. Takes a CALL's text. */
  static Optional<String> obstacle(String function) {
    if (FOREIGN.containsKey(function)) {
      return Optional.of(Unsupported.foreign(function, FOREIGN.get(function)));
    } else if (ALLOWED.contains(function) || function.equals(Syntax.AT_TIME_ZONE)) {
      return Optional.empty();
    } else if (function.contains(".")) {
      return Optional.of(
          function
              + "() is a user-defined function or a method, whose result Tidemark cannot rely on to"
              + " stay the same. Write its formula out, or store its result in a column of the"
              + " table.");
    } else if (WINDOW.contains(function)) {
      return Optional.of(function + " needs a window. Add OVER (ORDER BY ...).");
    } else if (function.equals("SYSDATETIMEOFFSET")) {
      return Optional.of(
          "SYSDATETIMEOFFSET() has an offset, which a fact does not keep. Use SYSDATETIME() or"
              + " SYSUTCDATETIME().");
    } else if (OVER_MANY_ROWS.contains(function)) {
      return Optional.of(
          function + " cannot be kept up by adding changes. Use SUM, COUNT, AVG, MIN or MAX.");
    } else if (BY_LANGUAGE.contains(function)) {
      return Optional.of(
          function
              + "() can depend on the session's language. Use TRY_CONVERT with a style, like"
              + " TRY_CONVERT(date, Shipped, 23). It gives NULL for text that it cannot convert.");
    } else if (CHANGING.contains(function) || Keywords.CHANGING.contains(function)) {
      return Optional.of(changes(function + "()"));
    }
    return Optional.of(
        function
            + "() is not one of the built-in functions known to give a row the same value every"
            + " time. "
            + Names.suggest(function, SUGGESTED)
                .map(name -> "Did you mean " + name + "? If not, write")
                .orElse("Write")
            + " its formula out, or store its result in a column of the table.");
  }

  public static boolean isGrouping(String function) {
    return function.matches("GROUPING(_ID)?");
  }

  /**
   * Whether it is a refused function that may have keywords between its arguments, as EXTRACT has
   * FROM.
   */
  static boolean takesOtherSyntax(String function) {
    return function.matches("EXTRACT|POSITION|OVERLAY|(TRY_)?PARSE|STRING_AGG|STDEVP?|VARP?");
  }

  public static String changes(String what) {
    return what
        + " can give the same row another value later, so a delete would not take out what the"
        + " insert added. Use a value that is stored in the row.";
  }

  static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }
}
