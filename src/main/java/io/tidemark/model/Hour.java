package io.tidemark.model;

import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;

/** A time of day. It needs its zone, since the job and each database may be in another. */
public record Hour(LocalTime time, ZoneId zone) implements Serializable {
  /**
   * Its next occurrence. There is one each day, even if the clocks skip that time or show it twice.
   */
  public Instant firstAfter(Instant moment) {
    LocalDate day = LocalDate.ofInstant(moment, zone);
    return on(day).isAfter(moment) ? on(day) : on(day.plusDays(1));
  }

  private Instant on(LocalDate day) {
    return ZonedDateTime.of(day, time, zone).toInstant();
  }
}
