package io.tidemark.sql;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The built-in functions of T-SQL and PostgreSQL that give a row the same value every time. Taking
 * a row out of a total must subtract what was once added, so a function not listed here is refused.
 */
public final class SqlFunctions {
  private static final Set<String> ALLOWED =
      words(
          """
          CAST TRY_CAST CONVERT TRY_CONVERT COALESCE NULLIF ISNULL IIF CHOOSE GREATEST LEAST
          ISNUMERIC NUM_NULLS NUM_NONNULLS

          ABS ACOS ASIN ATAN ATAN2 ATN2 CBRT CEIL CEILING COS COT DEGREES DIV EXP FLOOR GCD LCM LN
          LOG LOG10 MOD PI POW POWER RADIANS ROUND SCALE SIGN SIN SQRT SQUARE TAN TRIM_SCALE TRUNC
          WIDTH_BUCKET BIT_COUNT GET_BIT SET_BIT GET_BYTE LEFT_SHIFT RIGHT_SHIFT

          ASCII BIT_LENGTH BTRIM CHAR CHAR_LENGTH CHARACTER_LENGTH CHARINDEX CHR CONCAT CONCAT_WS
          DATALENGTH DIFFERENCE INITCAP LEFT LEN LENGTH LOWER LPAD LTRIM NCHAR OCTET_LENGTH OVERLAY
          PARSENAME PATINDEX POSITION QUOTENAME REPEAT REPLACE REPLICATE REVERSE RIGHT RPAD RTRIM
          SOUNDEX SPACE SPLIT_PART STARTS_WITH STR STRING_ESCAPE STRPOS STUFF SUBSTR SUBSTRING
          TO_HEX TO_NUMBER TRANSLATE TRIM UNICODE UNISTR UPPER
          REGEXP_COUNT REGEXP_INSTR REGEXP_LIKE REGEXP_REPLACE REGEXP_SUBSTR

          DATE DATE_BIN DATE_BUCKET DATE_PART DATE_TRUNC DATEADD DATEDIFF DATEDIFF_BIG DATEFROMPARTS
          DATENAME DATEPART DATETIME2FROMPARTS DATETIMEFROMPARTS DATETIMEOFFSETFROMPARTS DATETRUNC
          DAY EOMONTH EXTRACT FORMAT ISFINITE MAKE_DATE MAKE_INTERVAL MAKE_TIME MAKE_TIMESTAMP MONTH
          SMALLDATETIMEFROMPARTS SWITCHOFFSET TIMEFROMPARTS TIMEZONE TO_CHAR TO_DATE TO_TIMESTAMP
          TODATETIMEOFFSET YEAR

          BASE64_DECODE BASE64_ENCODE BINARY_CHECKSUM CHECKSUM DECODE ENCODE HASHBYTES MD5 SHA224
          SHA256 SHA384 SHA512

          ISJSON JSON_PATH_EXISTS JSON_QUERY JSON_VALUE JSON_ARRAY_LENGTH JSON_EXTRACT_PATH_TEXT
          JSON_TYPEOF JSONB_ARRAY_LENGTH JSONB_EXTRACT_PATH_TEXT JSONB_TYPEOF
          """);

  private static final Set<String> SUGGESTED = new TreeSet<>(ALLOWED);

  static final Set<String> OVER_MANY_ROWS =
      words(
          """
          APPROX_COUNT_DISTINCT ARRAY_AGG AVG BIT_AND BIT_OR BOOL_AND BOOL_OR CHECKSUM_AGG COUNT
          COUNT_BIG CUME_DIST DENSE_RANK EVERY FIRST_VALUE GROUPING LAG LAST_VALUE LEAD MAX MIN NTILE
          PERCENT_RANK PERCENTILE_CONT PERCENTILE_DISC RANK ROW_NUMBER STDDEV STDEV STDEVP STRING_AGG
          SUM VAR VARIANCE VARP
          """);

  /** These are called without parentheses, so they look like columns. */
  static final Set<String> CHANGING_KEYWORDS =
      words(
          """
          CURRENT_CATALOG CURRENT_DATE CURRENT_ROLE CURRENT_SCHEMA CURRENT_TIME CURRENT_TIMESTAMP
          CURRENT_USER LOCALTIME LOCALTIMESTAMP SESSION_USER SYSTEM_USER USER
          """);

  private static final Set<String> CHANGING =
      words(
          """
          AGE APP_NAME CLOCK_TIMESTAMP CONTEXT_INFO CRYPT_GEN_RANDOM CURRENT_DATABASE CURRENT_SETTING
          CURRENT_TIMEZONE CURRVAL DB_NAME GEN_RANDOM_UUID GETDATE GETUTCDATE HOST_NAME LASTVAL NEWID
          NEWSEQUENTIALID NEXTVAL NOW ORIGINAL_LOGIN RAND RANDOM SCOPE_IDENTITY SESSION_CONTEXT
          STATEMENT_TIMESTAMP SUSER_NAME SUSER_SNAME SYSDATETIME SYSDATETIMEOFFSET SYSUTCDATETIME
          TIMEOFDAY TRANSACTION_TIMESTAMP USER_ID USER_NAME
          """);

  static final Set<String> DATEPART_FIRST =
      words("DATEPART DATEADD DATEDIFF DATEDIFF_BIG DATENAME DATETRUNC DATE_BUCKET EXTRACT");
  private static final Set<String> BY_LANGUAGE = words("ISDATE PARSE TRY_PARSE");
  private static final Set<String> WEEK_PARTS = words("WEEK WK WW WEEKDAY DW W");
  private static final Set<String> MONTH_PARTS = words("MONTH MM M");

  /** PostgreSQL's functions, each with the nearest that T-SQL has. */
  private static final Map<String, String> FOREIGN =
      """
      ATAN2 ATN2(y, x); BTRIM TRIM(text); CEIL CEILING(x); CHAR_LENGTH LEN(text); CHR NCHAR(code);
      DATE CAST(d AS date); DATE_BIN DATE_BUCKET(day, n, d); DATE_PART DATEPART(year, d);
      DATE_TRUNC DATETRUNC(month, d); EXTRACT DATEPART(year, d); LENGTH LEN(text); LN LOG(x);
      LPAD RIGHT(REPLICATE('0', n) + text, n); MAKE_DATE DATEFROMPARTS(y, m, d); MOD a % b;
      OCTET_LENGTH DATALENGTH(text); OVERLAY STUFF(text, start, length, other); POW POWER(x, y);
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
      return Optional.of(userDefined(function));
    } else if (function.matches("GROUPING(_ID)?")) {
      return Optional.of(Unsupported.subtotals(function));
    } else if (OVER_MANY_ROWS.contains(function)) {
      return Optional.of(
          function + " cannot be kept up by adding changes. Use SUM, COUNT, AVG, MIN or MAX.");
    } else if (BY_LANGUAGE.contains(function)) {
      return Optional.of(byLanguage(function));
    } else if (CHANGING.contains(function) || CHANGING_KEYWORDS.contains(function)) {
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

  /** Whether it is refused, and its arguments are apt to have keywords between them. */
  static boolean takesOtherSyntax(String function) {
    return function.matches("EXTRACT|POSITION|OVERLAY|(TRY_)?PARSE|STRING_AGG|STDEVP?|VARP?");
  }

  /** Also finds what follows SET DATEFIRST or SET LANGUAGE, whose defaults are the login's. */
  static Optional<String> obstacle(Syntax call) {
    String function = call.text();
    String part =
        DATEPART_FIRST.contains(function) && !call.args().isEmpty() ? call.arg(0).text() : "";
    if ((part.matches("week(day)?") && function.matches("DATEPART|DATENAME|DATETRUNC"))
        || (part.equals("month") && function.equals("DATENAME"))) {
      return Optional.of(
          "%s(%s, ...)".formatted(function, part)
              + " depends on the session's language and first day of the week. For a date d, use"
              + " iso_week for its week, DATEDIFF(day, 0, d) % 7 for its weekday (0 is Monday), or"
              + " FORMAT(d, 'MMMM', 'en-US') for a name.");
    } else if (function.equals("FORMAT") && call.args().size() < 3) {
      return Optional.of(
          "FORMAT without a culture depends on the session's language. Add one, like FORMAT(d,"
              + " 'yyyy-MM', 'en-US').");
    }
    return obstacle(function);
  }

  /**
   * Refuses the dateparts that follow SET DATEFIRST or SET LANGUAGE, whose defaults are the
   * login's.
   */
  static void requireFixedDatepart(String function, SqlToken datepart) {
    String part = datepart.unquoted().toUpperCase(Locale.ROOT);
    boolean byWeek = WEEK_PARTS.contains(part) && function.matches("DATEPART|DATENAME|DATETRUNC");
    if (byWeek || (function.equals("DATENAME") && MONTH_PARTS.contains(part))) {
      throw new IllegalArgumentException(
          function
              + "("
              + datepart.text()
              + ", ...) depends on the session's language and first day of the week. For a date d,"
              + " use iso_week for its week, DATEDIFF(day, 0, d) % 7 for its weekday (0 is Monday),"
              + " or FORMAT(d, 'MMMM', 'en-US') for a name.");
    }
  }

  /**
   * T-SQL's FORMAT uses the session's language unless told. PostgreSQL's starts with its pattern.
   */
  static void requireCulture(SqlToken firstArgument, int arguments) {
    if (arguments < 3 && firstArgument.kind() != SqlToken.Kind.STRING) {
      throw new IllegalArgumentException(
          "FORMAT without a culture depends on the session's language. Add one, like FORMAT(d,"
              + " 'yyyy-MM', 'en-US').");
    }
  }

  static void requireAllowed(SqlToken function) {
    if (function.isAny(ALLOWED)) {
      return;
    }
    if (function.isAny(OVER_MANY_ROWS)) {
      throw overManyRows(function.upper());
    }
    if (function.isAny(BY_LANGUAGE)) {
      throw new IllegalArgumentException(byLanguage(function.upper()));
    }
    if (function.isAny(CHANGING) || function.isAny(CHANGING_KEYWORDS)) {
      throw new IllegalArgumentException(changes(function.upper() + "()"));
    }
    throw new IllegalArgumentException(
        function.text()
            + "() is not one of the built-in functions known to give a row the same value every"
            + " time. "
            + Names.suggest(function.text(), new TreeSet<>(ALLOWED))
                .map(name -> "Did you mean " + name + "? If not, write")
                .orElse("Write")
            + " its formula out, or store its result in a column of the table.");
  }

  static IllegalArgumentException overManyRows(String what) {
    return new IllegalArgumentException(
        what
            + " works on many rows, and an expression sees one. Tidemark sums each measure itself:"
            + " write Quantity for SUM(Quantity), and `Lines: 1` for COUNT(*).");
  }

  static String byLanguage(String function) {
    return function
        + "() can depend on the session's language. Use TRY_CONVERT with a style, like"
        + " TRY_CONVERT(date, Shipped, 23). It gives NULL for text that it cannot convert.";
  }

  static String userDefined(String name) {
    return name
        + "() is a user-defined function or a method, whose result Tidemark cannot rely on to stay"
        + " the same. Write its formula out, or store its result in a column of the table.";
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
