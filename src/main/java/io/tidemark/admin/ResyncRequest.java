package io.tidemark.admin;

import io.tidemark.check.Checkup;
import io.tidemark.check.SourceCheck;
import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Commit;
import io.tidemark.model.Findings;
import io.tidemark.model.Lsn;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.CommitLog;
import io.tidemark.source.cdc.DatabaseSnapshot;
import io.tidemark.source.plan.Plan;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.Resyncs;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A resync that the job has been asked for.
 *
 * @param repeated whether an equal request was already pending. The id is then that one's.
 */
public record ResyncRequest(long id, boolean repeated) {
  /** Refuses what the job could not do, so that the user hears of it at once. */
  public static ResyncRequest make(
      Database source,
      Database warehouse,
      FeedConfig config,
      @Nullable TableName table,
      @Nullable String reason,
      @Nullable String dbSnapshot,
      Consumer<String> warnings) {
    Plan whole = Checkup.beforeResync(config, source, warehouse, warnings);
    Integer fact = table == null ? null : warehouse.call(sql -> idOf(sql, config.name(), table));
    Plan plan = fact == null ? whole : whole.of(List.of(fact));
    if (dbSnapshot != null) {
      source.run(sql -> requireUsable(sql, DatabaseSnapshot.find(sql, dbSnapshot), plan));
    } else {
      Findings findings = new Findings();
      source.run(sql -> new SourceCheck(sql, findings).scanning(SourceCheck.Cdc.ON, true));
      findings.throwIfProblems();
    }
    return warehouse.call(
        sql -> {
          Resyncs resyncs = new Resyncs(sql, config.name());
          for (Resyncs.Request pending : resyncs.pending()) {
            if (Objects.equals(pending.reason(), reason)
                && Objects.equals(pending.fact(), fact)
                && Objects.equals(pending.dbSnapshot(), dbSnapshot)) {
              if (config.sourceName() != null) {
                resyncs.renew(pending.id());
              }
              return new ResyncRequest(pending.id(), true);
            }
          }
          return new ResyncRequest(resyncs.request(reason, dbSnapshot, fact), false);
        });
  }

  private static int idOf(Sql sql, String feed, TableName table) throws SQLException {
    Format.require(sql, feed);
    return new Definitions(sql, feed).fact(table).id();
  }

  private static void requireUsable(Sql sql, DatabaseSnapshot snapshot, Plan plan)
      throws SQLException {
    CommitLog log = new CommitLog(sql);
    if (snapshot.lsn().isAfter(log.capturedMax())) {
      return;
    }
    Lsn position = log.atOrBefore(snapshot.lsn()).map(Commit::lsn).orElse(Lsn.ZERO);
    if (new Catalog(sql).lowMarksAfter(position).choose(plan.followed()).isEmpty()) {
      throw snapshot.tooOld(sql);
    }
  }
}
