package io.tidemark.config;

import io.tidemark.sql.Names;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people type them: {@code 100ms}, {@code 30 s}, {@code 2min}, {@code 1h}. */
public final class Durations {
  private static final Pattern SHAPE = Pattern.compile("([0-9]{1,9})\\h*([A-Za-z]+)");

  private Durations() {}

  /**
   * Reads a whole number and its unit.
   *
   * @throws IllegalArgumentException with the cause and the fix
   */
  public static Duration parse(String typed) {
    Matcher matcher = SHAPE.matcher(Names.trim(typed));
    if (!matcher.matches()) {
      throw notADuration(typed);
    }
    ChronoUnit unit =
        switch (matcher.group(2).toLowerCase(Locale.ROOT)) {
          case "ms", "millisecond", "milliseconds" -> ChronoUnit.MILLIS;
          case "s", "sec", "secs", "second", "seconds" -> ChronoUnit.SECONDS;
          case "m", "min", "mins", "minute", "minutes" -> ChronoUnit.MINUTES;
          case "h", "hour", "hours" -> ChronoUnit.HOURS;
          case "d", "day", "days" -> ChronoUnit.DAYS;
          default -> throw notADuration(typed);
        };
    return Duration.of(Long.parseLong(matcher.group(1)), unit);
  }

  static Duration within(String text, String least, String most) {
    Duration duration = parse(text);
    if (duration.compareTo(parse(least)) < 0 || duration.compareTo(parse(most)) > 0) {
      throw new IllegalArgumentException(
          "'%s' is out of range. Choose from %s to %s.".formatted(text, least, most));
    }
    return duration;
  }

  private static IllegalArgumentException notADuration(String typed) {
    return new IllegalArgumentException(
        "'%s' is not a duration. Write a whole number and a unit, such as 100ms, 30s, 2min, 1h or 3d."
            .formatted(typed));
  }
}
