package io.tidemark.config;

import io.tidemark.model.Hour;
import io.tidemark.sql.Names;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the running job does on a schedule. A null duration turns that work off. */
public record UpkeepConfig(
    @Nullable Duration verifyEvery, @Nullable Hour verifyAt, @Nullable Duration compactAfter)
    implements Serializable {
  private static final Duration DAY = Duration.ofDays(1);
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("H:mm").withResolverStyle(ResolverStyle.STRICT);

  public static final UpkeepConfig DEFAULT = new UpkeepConfig(DAY, null, null);

  static UpkeepConfig read(YamlValue value) {
    Section upkeep = new Section(value, List.of("verify-every", "verify-at", "compact-after"));
    Optional<Duration> every =
        upkeep.parsed("verify-every", UpkeepConfig::durationOrOff, Optional.of(DAY));
    Optional<YamlValue> at = upkeep.optional("verify-at");
    if (at.isPresent() && every.filter(UpkeepConfig::isWholeDays).isEmpty()) {
      throw at.get()
          .refuse(
              "`verify-at` needs a `verify-every` of whole days, such as 1d or 7d. Change that, or"
                  + " remove `verify-at`.");
    }
    Optional<Duration> compactAfter =
        upkeep
            .optional("compact-after")
            .map(after -> after.as(text -> Durations.within(text, "0s", "36500d")));
    return new UpkeepConfig(
        every.orElse(null),
        at.map(hour -> hour.as(UpkeepConfig::hour)).orElse(null),
        compactAfter.orElse(null));
  }

  private static Optional<Duration> durationOrOff(String typed) {
    if (Names.trim(typed).equalsIgnoreCase("off")) {
      return Optional.empty();
    }
    try {
      return Optional.of(Durations.within(typed, "1s", "36500d"));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(e.getMessage() + " Or write `off`.", e);
    }
  }

  private static Hour hour(String typed) {
    String[] parts = Names.trim(typed).split("\\h+", 2);
    try {
      return new Hour(
          LocalTime.parse(parts[0], TIME), ZoneId.of(parts.length == 2 ? parts[1] : ""));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "'%s' is not a time of day with its zone. Write one such as 03:00 UTC or 22:30 America/Chicago."
              .formatted(typed),
          e);
    }
  }

  private static boolean isWholeDays(Duration every) {
    return every.equals(Duration.ofDays(every.toDays()));
  }
}
