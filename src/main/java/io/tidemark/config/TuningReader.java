package io.tidemark.config;

import static io.tidemark.config.Tuning.DEFAULTS;

import io.tidemark.config.Tuning.Policy;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Reads {@code tuning}. */
final class TuningReader {
  private static final List<String> KEYS =
      List.of(
          "publish",
          "poll-interval",
          "slice-rows",
          "increment-rows",
          "sum-in-source",
          "recompute",
          "readers",
          "query-timeout",
          "scan-timeout",
          "lock-timeout",
          "retry-for",
          "writer-timeout",
          "loads-at-once",
          "warehouse-connections");

  private final Section section;

  private TuningReader(Section section) {
    this.section = section;
  }

  static Tuning read(YamlValue value) {
    return new TuningReader(new Section(value, KEYS)).tuning();
  }

  private Tuning tuning() {
    // JDBC counts query timeouts in whole seconds, where 0 means none.
    return new Tuning(
        choice("publish", Tuning.Publish.values(), DEFAULTS.publish()),
        duration("poll-interval", "1ms", "1h", DEFAULTS.pollInterval()),
        number("slice-rows", 10_000_000, DEFAULTS.sliceRows()),
        number("increment-rows", 1_000_000_000, DEFAULTS.incrementRows()),
        choice("sum-in-source", Policy.values(), DEFAULTS.sumInSource()),
        choice("recompute", Policy.values(), DEFAULTS.recompute()),
        number("readers", 64, DEFAULTS.readers()),
        duration("query-timeout", "1s", "1d", DEFAULTS.queryTimeout()),
        duration("scan-timeout", "1s", "7d", DEFAULTS.scanTimeout()),
        duration("lock-timeout", "1ms", "1d", DEFAULTS.lockTimeout()),
        duration("retry-for", "0s", "7d", DEFAULTS.retryFor()),
        duration("writer-timeout", "1s", "1h", DEFAULTS.writerTimeout()),
        number("loads-at-once", 1000, DEFAULTS.loadsAtOnce()),
        number("warehouse-connections", 10_000, DEFAULTS.warehouseConnections()));
  }

  private Duration duration(String key, String least, String most, Duration fallback) {
    return section.parsed(key, text -> Durations.within(text, least, most), fallback);
  }

  private int number(String key, int most, int fallback) {
    return section.parsed(key, text -> upTo(text, most), fallback);
  }

  private static int upTo(String text, int most) {
    String digits = text.replace("_", "");
    long number = digits.matches("[0-9]{1,18}") ? Long.parseLong(digits) : 0;
    if (number < 1 || number > most) {
      throw new IllegalArgumentException(
          "'%s' is not allowed. Write a whole number from 1 to %d, in digits only."
              .formatted(text, most));
    }
    return (int) number;
  }

  private <T extends Enum<T>> T choice(String key, T[] choices, T fallback) {
    List<String> names =
        Stream.of(choices)
            .map(each -> each.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toList();
    return section.parsed(
        key,
        text -> {
          int index = names.indexOf(text.toLowerCase(Locale.ROOT));
          if (index < 0) {
            throw new IllegalArgumentException(
                "'%s' is not a choice. Write %s or %s."
                    .formatted(
                        text,
                        String.join(", ", names.subList(0, names.size() - 1)),
                        names.get(names.size() - 1)));
          }
          return choices[index];
        },
        fallback);
  }
}
