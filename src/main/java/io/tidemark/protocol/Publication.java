package io.tidemark.protocol;

import io.tidemark.model.CommitTimes;
import io.tidemark.model.Increment;
import io.tidemark.model.IncrementId;
import io.tidemark.model.StagedRows;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One publishing transaction: increments that follow one another, and their staged rows. Either all
 * are plain changes, or there is one rebuild.
 */
public record Publication(List<Increment> increments, List<StagedRows> staged) {
  private static final long ROWS_TO_GO_ALONE = 50_000;

  /**
   * If a publish spans no more than this, {@code _AsOf} answers for a time within it with the
   * totals from before it.
   */
  private static final Duration FEW_SECONDS = Duration.ofSeconds(5);

  /**
   * Splits increments into publications. A rebuild goes alone, since it has its own audit row. A
   * large increment goes alone, since its rows may then need no second netting. A gap in the
   * numbers ends a publication, so that one range of numbers selects its staged rows. The end of a
   * {@linkplain TimeCut quarter of an hour} also ends one.
   */
  public static List<Publication> split(List<Increment> increments, List<StagedRows> staged) {
    Map<IncrementId, Long> rowsOf =
        staged.stream()
            .collect(Collectors.toMap(StagedRows::increment, StagedRows::rows, Long::sum));
    Predicate<Increment> alone =
        increment ->
            increment.isRebuild() || rowsOf.getOrDefault(increment.id(), 0L) >= ROWS_TO_GO_ALONE;
    List<Publication> publications = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= increments.size(); end++) {
      if (end == increments.size()
          || alone.test(increments.get(end))
          || alone.test(increments.get(start))
          || !CommitTimes.inOneQuarter(
              increments.get(start).to().time(), increments.get(end).to().time())
          || increments.get(end).id().number() != increments.get(end - 1).id().number() + 1) {
        List<Increment> part = increments.subList(start, end);
        Set<IncrementId> ids = part.stream().map(Increment::id).collect(Collectors.toSet());
        publications.add(
            new Publication(
                part, staged.stream().filter(rows -> ids.contains(rows.increment())).toList()));
        start = end;
      }
    }
    return publications;
  }

  public Increment first() {
    return increments.get(0);
  }

  public Increment last() {
    return increments.get(increments.size() - 1);
  }

  /**
   * The time of its first change, if its changes span more than a few seconds. The totals are
   * unknown from then until its end. An audit row must record that, even if the changes cancel out.
   */
  public Optional<OffsetDateTime> unknownFrom() {
    return increments.stream()
        .flatMap(increment -> Stream.ofNullable(increment.since()))
        .findFirst()
        .filter(since -> isLong(since, last().to().time()));
  }

  static boolean isLong(OffsetDateTime from, OffsetDateTime to) {
    return from.plus(FEW_SECONDS).isBefore(to);
  }

  public long rows() {
    return staged.stream().mapToLong(StagedRows::rows).sum();
  }

  public long rows(int staging) {
    return in(staging).mapToLong(StagedRows::rows).sum();
  }

  public boolean hasOneRowPerKey(int staging) {
    return in(staging).reduce(StagedRows::plus).map(StagedRows::onePerKey).orElse(false);
  }

  public boolean isBulk() {
    return last().isRebuild() || rows() >= ROWS_TO_GO_ALONE;
  }

  /** The staging tables that hold any of its rows. */
  public List<Integer> stagingTables() {
    return staged.stream()
        .filter(rows -> rows.rows() > 0)
        .map(StagedRows::staging)
        .distinct()
        .toList();
  }

  public List<Long> abandoned() {
    return increments.stream().flatMap(increment -> increment.abandoned().stream()).toList();
  }

  private Stream<StagedRows> in(int staging) {
    return staged.stream().filter(rows -> rows.staging() == staging && rows.rows() > 0);
  }
}
