package io.tidemark.sql;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The session settings that a query is meant for, as far as its author has stated them.
 *
 * @param firstDay the first day of the week, as SET DATEFIRST numbers it; 0 if it is not stated
 * @param zone the source's time zone, as the warehouse names it
 */
public record Session(@Nullable Language language, int firstDay, @Nullable String zone)
    implements Serializable {
  public static final Session UNSTATED = new Session(null, 0, null);

  /** The one that Tidemark's connections have. */
  public static final Session OWN = in(Language.US_ENGLISH);

  public static Session in(Language language) {
    return new Session(language, language.firstDayOfWeek(), null);
  }

  public Session inZone(@Nullable String other) {
    return new Session(language, firstDay, other);
  }

  /** The SET statements for these settings, each followed by a space. */
  public String statements() {
    return (language == null ? "" : "SET LANGUAGE " + language.serverName() + "; ")
        + (firstDay == 0 ? "" : "SET DATEFIRST " + firstDay + "; ");
  }

  /** Why the call cannot be computed, if it needs something that is not stated. */
  Optional<String> obstacle(Syntax call) {
    boolean lacking =
        (needsLanguage(call) && language == null) || (needsFirstDay(call) && firstDay == 0);
    return Optional.of(
            "%s depends on the session's language. State that in the pipeline file, as in `language: us_english`."
                .formatted(
                    call.text().equals("FORMAT")
                        ? "FORMAT without a culture"
                        : "%s(%s, ...)".formatted(call.text(), partOf(call))))
        .filter(any -> lacking);
  }

  private static boolean needsLanguage(Syntax call) {
    return (call.text().equals("DATENAME") && partOf(call).matches("month|weekday"))
        || (call.text().equals("FORMAT") && call.args().size() == 2);
  }

  private static boolean needsFirstDay(Syntax call) {
    return (call.text().matches("DATEPART|DATENAME|DATETRUNC") && partOf(call).equals("week"))
        || (call.text().equals("DATEPART") && partOf(call).equals("weekday"));
  }

  private static String partOf(Syntax call) {
    return call.args().size() == 2 && call.arg(0).is(Syntax.Kind.DATEPART)
        ? call.arg(0).text()
        : "";
  }

  /**
   * Rewrites a call that depends on the session, so that it gives this session's value in any
   * other.
   */
  public Syntax spelledOut(Syntax call) {
    if (language != null && needsLanguage(call)) {
      if (call.text().equals("FORMAT")) {
        Syntax culture = Parser.expression("'" + language.culture() + "'");
        return Syntax.of(call.kind(), "FORMAT", call.arg(0), call.arg(1), culture)
            .placed(call.at());
      }
      return partOf(call).equals("month")
          ? filled(nameOf("MONTH(d)", language.months()), call)
          : filled(nameOf(weekday("d", 1), language.days()), call);
    } else if (firstDay == 0 || !needsFirstDay(call)) {
      return call;
    }
    String week =
        "(DATEPART(dayofyear, d) + %s - 2) / 7 + 1"
            .formatted(weekday("DATEFROMPARTS(YEAR(d), 1, 1)", firstDay));
    return filled(
        switch (call.text()) {
          case "DATETRUNC" ->
              "DATEADD(day, 1 - %s, DATETRUNC(day, d))".formatted(weekday("d", firstDay));
          case "DATENAME" -> "CAST(" + week + " AS nvarchar(30))";
          default -> partOf(call).equals("week") ? week : weekday("d", firstDay);
        },
        call);
  }

  /**
   * SQL for the day of the week, counting from 1 on the day {@code first}. It relies on 0001-01-01
   * being a Monday.
   */
  private static String weekday(String date, int first) {
    return "((DATEDIFF(day, CAST('00010101' AS date), CAST(%s AS date)) + %s) %% 7 + 1)"
        .formatted(date, 8 - first);
  }

  private static String nameOf(String number, List<String> names) {
    return "CAST(CHOOSE(%s, N'%s') AS nvarchar(30))".formatted(number, String.join("', N'", names));
  }

  /** The template, with the call's date in place of {@code d}. */
  private static Syntax filled(String template, Syntax call) {
    return filled(Parser.expression(template), call);
  }

  private static Syntax filled(Syntax part, Syntax call) {
    return part.is(Syntax.Kind.NAME)
        ? call.arg(1)
        : part.mapArgs(arg -> filled(arg, call)).placed(call.at());
  }
}
