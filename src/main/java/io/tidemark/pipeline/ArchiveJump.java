package io.tidemark.pipeline;

import io.tidemark.cdc.CommitLog;
import io.tidemark.cdc.GapTest;
import io.tidemark.cdc.SourceTable;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.Row;
import io.tidemark.warehouse.ChangeArchive;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A load or a resync moves the mark without reading the changes in between. This archives those
 * that CDC still has, and marks the others as lost.
 */
final class ArchiveJump {
  private static final Logger LOG = LoggerFactory.getLogger(ArchiveJump.class);

  private ArchiveJump() {}

  /** Emits the archive's rows from the chain's mark up to {@code to}, and returns their feeds. */
  static List<ArchiveFeed> read(
      Sql sql, SchemaWatch schema, Chain chain, Lsn to, OpenIncrement increment)
      throws SQLException {
    if (schema.plan().archive().tables().isEmpty()) {
      return List.of();
    }
    Mark mark = chain.mark();
    boolean restored = mark != null && GapTest.isRestored(sql, mark);
    Lsn from = mark == null ? Lsn.ZERO : restored ? lastShared(sql, mark) : mark.lsn();
    GapTest before = GapTest.after(sql, from);
    Archive archive = schema.check(sql, before).archive();
    OpenIncrement.Packer packer = increment.packer(archive.input());
    List<ArchiveFeed> feeds = new ArrayList<>();
    for (SourceTable table : archive.tables()) {
      Optional<ArchiveFeed> feed = archive.feed(table, before, from, mark);
      Lsn resumes = feed.map(ArchiveFeed::first).orElse(null);
      boolean broken = table.among(chain.captures()).isPresent() && !from.next().equals(resumes);
      if (mark != null && (restored || broken)) {
        packer.accept(lost(table, from, mark, resumes, restored));
      }
      if (feed.isPresent()) {
        feed.get().read(sql, from, to, false, packer);
        feeds.add(feed.get());
      }
    }
    packer.flush();
    GapTest after = GapTest.after(sql, from);
    archive.confirm(schema.check(sql, after).archive(), feeds, after);
    return feeds;
  }

  /** Whatever a restored source has committed since, it did so later than the mark's commit. */
  private static Lsn lastShared(Sql sql, Mark mark) throws SQLException {
    return new CommitLog(sql)
        .lastBy(mark.time().toLocalDateTime(), mark.lsn())
        .map(CommitLog.Commit::lsn)
        .orElse(Lsn.ZERO);
  }

  private static Row lost(
      SourceTable table, Lsn from, Mark mark, @Nullable Lsn resumes, boolean restored) {
    String why =
        restored
            ? ("The source was restored. It no longer has what the previous timeline holds after"
                    + " %s, and what it committed after %s and before the restore is lost.")
                .formatted(from, mark.lsn())
            : "Cleanup purged these changes unread, or their capture instance was dropped.";
    LOG.warn("The archive of {} lacks changes after {}. {}", table.name(), mark.lsn(), why);
    return ChangeArchive.lost(
        new ChangeArchive.Position(table.typedName(), from.next(), 0, mark.time()),
        resumes,
        why,
        restored);
  }
}
