package io.tidemark.protocol.simulation;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;

/** The source's clock. It leaps by hours, so that a run spans days and often a change of offset. */
final class FakeClock {
  static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

  /** Shortly before the clocks go forward, and back. */
  private static final List<Instant> STARTS =
      List.of(Instant.parse("2024-03-30T21:00:00Z"), Instant.parse("2024-10-26T20:00:00Z"));

  static final Instant END_OF_REPEATED_HOUR = Instant.parse("2024-10-27T01:59:59.999Z");

  private final World world;
  private final long longestLeap;
  private Instant start;

  FakeClock(World world) {
    this.world = world;
    this.start = world.pick(STARTS);
    this.longestLeap = Duration.ofHours(1L << world.random.nextInt(1, 6)).toMillis();
  }

  /** An idle server makes an entry every five minutes. Only those around a repeated hour matter. */
  void mayLeap(Runnable dummyEntry) {
    if (world.random.nextInt(3) != 0) {
      return;
    }
    boolean captureIsDown = world.random.nextInt(8) == 0;
    for (long left = world.random.nextLong(longestLeap); left > 0; ) {
      long step = Math.min(left, Duration.ofMinutes(5).toMillis());
      left -= step;
      start = start.plusMillis(step);
      LocalDateTime local = now().toLocalDateTime();
      if (!captureIsDown && (isRepeated(local) || isRepeated(local.plusMinutes(10)))) {
        dummyEntry.run();
      }
    }
  }

  static boolean isRepeated(LocalDateTime local) {
    return ZONE.getRules().getValidOffsets(local).size() > 1;
  }

  void step() {
    start = start.plusMillis(world.random.nextLong(-3_600_000, 3_600_000));
  }

  OffsetDateTime now() {
    return start.plusMillis(world.millis()).atZone(ZONE).toOffsetDateTime();
  }
}
