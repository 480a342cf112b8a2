package io.tidemark.admin;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.Commit;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.SourceClock;
import io.tidemark.protocol.LowMarks;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.ChangeTable;
import io.tidemark.source.cdc.CommitLog;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.warehouse.install.ProcedureTables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Chooses the mark from which the job takes over from a stored procedure.
 *
 * <p>The procedure's mark is its table's last change. On a quiet table cleanup passes that mark
 * although nothing is lost, so the mark is then moved to just before the first unread change. The
 * comparison of totals that follows shows whether anything was lost after all.
 */
final class AdoptedMark {
  private AdoptedMark() {}

  static Mark choose(Sql source, Map<CaptureInstance, Lsn> marks) throws SQLException {
    CommitLog log = new CommitLog(source);
    Lsn max = log.capturedMax();
    Lsn latest = Collections.max(marks.values());
    if (latest.isAfter(max)) {
      throw ProcedureTables.refusal(
          "The procedure's mark %s is beyond what the source has captured, %s. Is source.url the database that the procedure reads?"
              .formatted(latest, max));
    }
    LowMarks gap = new Catalog(source).lowMarksAfter(latest);
    Lsn readable = Lsn.ZERO;
    List<Lsn> beforeUnread = new ArrayList<>(List.of(max));
    for (Map.Entry<CaptureInstance, Lsn> each : marks.entrySet()) {
      CaptureInstance instance = each.getKey();
      Lsn purged =
          gap.of(instance.identity())
              .filter(low -> !low.isAfter(max))
              .orElseThrow(
                  () ->
                      ProcedureTables.refusal(
                          "Capture has not yet run for %s. Start it.".formatted(instance.name())))
              .previous();
      readable = later(readable, purged);
      ChangeTable.firstChange(source, instance, later(each.getValue(), purged), max)
          .ifPresent(first -> beforeUnread.add(first.previous()));
    }
    Lsn position =
        readable.isAfter(latest) ? later(readable, Collections.min(beforeUnread)) : latest;
    Optional<Commit> commit = log.atOrBefore(position);
    if (commit.isPresent() && !readable.isAfter(commit.get().lsn())) {
      return markOf(source, commit.get());
    }
    // The oldest commit that CDC has kept is still unread, so the mark cannot be on a commit.
    Commit next = log.after(position, 1, max).orElseThrow();
    return Mark.betweenCommits(position, markOf(source, next).time());
  }

  private static Mark markOf(Sql source, Commit commit) throws SQLException {
    SourceDialect dialect = SourceDialect.of(source.dialect());
    SourceClock clock =
        SourceClock.since(
            commit.localTime(),
            null,
            new CommitLog(source).now(),
            moment -> source.unchecked(same -> dialect.offsetAt(same, moment)));
    return commit.asMark(clock, null);
  }

  private static Lsn later(Lsn one, Lsn other) {
    return one.isAfter(other) ? one : other;
  }
}
