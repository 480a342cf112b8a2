package io.tidemark.config;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the running job does on a schedule. Null turns it off. */
public record UpkeepConfig(@Nullable Duration verifyEvery, @Nullable Duration compactAfter)
    implements Serializable {
  public static final UpkeepConfig NONE = new UpkeepConfig(null, null);

  static UpkeepConfig read(YamlValue value) {
    Section upkeep = new Section(value, List.of("verify-every", "compact-after"));
    return new UpkeepConfig(
        duration(upkeep, "verify-every", "1s"), duration(upkeep, "compact-after", "0s"));
  }

  private static @Nullable Duration duration(Section upkeep, String key, String least) {
    return upkeep
        .optional(key)
        .map(value -> value.as(text -> Durations.within(text, least, "36500d")))
        .orElse(null);
  }
}
