package io.tidemark.cli;

import io.tidemark.config.Durations;
import io.tidemark.model.Lsn;
import io.tidemark.source.cdc.changes.Bound;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A value of {@code --from} or {@code --to}. Some need the source's clock to mean anything. */
@FunctionalInterface
interface TypedBound {
  /** Takes the present moment in the source's zone. */
  Bound at(ZonedDateTime now);

  /** A date alone means its first moment. */
  final class From implements ITypeConverter<TypedBound> {
    @Override
    public TypedBound convert(String text) {
      return Syntax.parse(text.strip(), LocalTime.MIDNIGHT);
    }
  }

  /** A date alone means its last moment that a {@code datetime} can hold. */
  final class To implements ITypeConverter<TypedBound> {
    @Override
    public TypedBound convert(String text) {
      return Syntax.parse(text.strip(), LocalTime.of(23, 59, 59, 997_000_000));
    }
  }

  /** Takes times as ISO 8601 has them, and as the two servers' clients print them. */
  final class Syntax {
    private static final Pattern TIME =
        Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[T ]([\\d:.]+) ?(Z|[+-][\\d:]+)?)?");
    private static final LocalDateTime EARLIEST = LocalDateTime.of(1753, 1, 1, 0, 0);
    private static final LocalDateTime LATEST = LocalDateTime.of(9999, 12, 31, 0, 0);

    private Syntax() {}

    private static TypedBound parse(String text, LocalTime ofDate) {
      try {
        if (text.matches("0[xX].*|\\p{XDigit}{8}:.*")) {
          Bound lsn = new Bound.AtLsn(Lsn.parse(text));
          return now -> lsn;
        }
        Matcher time = TIME.matcher(text);
        if (!time.matches()) {
          Duration ago = Durations.parse(text);
          return onClock(now -> now.minus(ago).toLocalDateTime());
        }
        LocalDateTime local =
            LocalDate.parse(time.group(1))
                .atTime(time.group(2) == null ? ofDate : LocalTime.parse(time.group(2)));
        if (time.group(3) == null) {
          return onClock(now -> local);
        }
        OffsetDateTime moment = local.atOffset(ZoneOffset.of(time.group(3)));
        return onClock(now -> moment.atZoneSameInstant(now.getZone()).toLocalDateTime());
      } catch (IllegalArgumentException | DateTimeException e) {
        throw new TypeConversionException(
            ("'%s' is no LSN (0x0000002D000005880003), time (2024-03-01T09:30:00, with or without"
                    + " an offset), date (2024-03-01) or time ago (15min).")
                .formatted(text));
      }
    }

    /** Keeps the time within what the source can compare with. */
    private static TypedBound onClock(Function<ZonedDateTime, LocalDateTime> reading) {
      return now -> {
        LocalDateTime time = reading.apply(now).truncatedTo(ChronoUnit.MICROS);
        time = Collections.max(List.of(time, EARLIEST));
        return new Bound.AtTime(Collections.min(List.of(time, LATEST)));
      };
    }
  }
}
