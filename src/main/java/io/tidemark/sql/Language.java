package io.tidemark.sql;

import java.time.DayOfWeek;
import java.util.List;
import java.util.stream.Stream;

/** A language of SQL Server, with what it decides in a query. */
public enum Language {
  US_ENGLISH("us_english", "English", "en-US", English.MONTHS, English.DAYS),
  BRITISH("British", "British English", "en-GB", English.MONTHS, English.DAYS),
  GERMAN(
      "Deutsch",
      "German",
      "de-DE",
      "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
      "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag"),
  FRENCH(
      "Français",
      "French",
      "fr-FR",
      "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
      "lundi mardi mercredi jeudi vendredi samedi dimanche"),
  SPANISH(
      "Español",
      "Spanish",
      "es-ES",
      "Enero Febrero Marzo Abril Mayo Junio Julio Agosto Septiembre Octubre Noviembre Diciembre",
      "Lunes Martes Miércoles Jueves Viernes Sábado Domingo"),
  ITALIAN(
      "Italiano",
      "Italian",
      "it-IT",
      "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre"
          + " dicembre",
      "lunedì martedì mercoledì giovedì venerdì sabato domenica"),
  DUTCH(
      "Nederlands",
      "Dutch",
      "nl-NL",
      "januari februari maart april mei juni juli augustus september oktober november december",
      "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag");

  private static final class English {
    static final String MONTHS =
        "January February March April May June July August September October November December";
    static final String DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday";
  }

  private final String serverName;
  private final String alias;
  private final String culture;
  private final String months;
  private final String days;

  Language(String serverName, String alias, String culture, String months, String days) {
    this.serverName = serverName;
    this.alias = alias;
    this.culture = culture;
    this.months = months;
    this.days = days;
  }

  /** Takes the language's name or its alias, as SET LANGUAGE does. */
  public static Language named(String name) {
    return Stream.of(values())
        .filter(each -> each.serverName.equalsIgnoreCase(name) || each.alias.equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "The language must be one of us_english, British, German, French, Spanish,"
                        + " Italian and Dutch."));
  }

  String serverName() {
    return serverName;
  }

  /** The culture that FORMAT uses if it is given none. */
  String culture() {
    return culture;
  }

  public List<String> months() {
    return List.of(months.split(" "));
  }

  /** From Monday. */
  public List<String> days() {
    return List.of(days.split(" "));
  }

  /** As SET DATEFIRST numbers it. */
  int firstDayOfWeek() {
    return (this == US_ENGLISH ? DayOfWeek.SUNDAY : DayOfWeek.MONDAY).getValue();
  }
}
