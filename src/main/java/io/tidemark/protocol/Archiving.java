package io.tidemark.protocol;

import io.tidemark.model.Capture;
import io.tidemark.model.Commit;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;
import io.tidemark.model.TransientFault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one increment reads for the archive. A table counts as followed once a capture instance is
 * recorded for it at the mark. Before that no change of it counts as lost, and its archive starts
 * with the oldest change that CDC has.
 *
 * @param version the {@linkplain Source#bindingVersion binding's version} when the parts were
 *     chosen
 */
public record Archiving(List<ArchivePart> parts, long version) {
  private static final Logger LOG = LoggerFactory.getLogger(Archiving.class);

  /**
   * Changes after {@code from} that the archive will never have.
   *
   * @param resumes the first position that is archived again, if it is known
   * @param restored whether the source will use LSNs again that the archive already has
   */
  public record Loss(
      TableName table, Lsn from, Mark mark, @Nullable Lsn resumes, boolean restored) {
    public String why() {
      return restored
          ? ("The source was restored. It no longer has what the previous timeline holds after"
                  + " %s, and what it committed after %s and before the restore is lost.")
              .formatted(from, mark.lsn())
          : "Cleanup purged these changes unread, or their capture instance was dropped.";
    }
  }

  /** The parts that go on from the mark. Fails if a table that is followed has lost changes. */
  public static List<ArchivePart> require(
      List<FollowedTable> tables, LowMarks marks, List<Capture> used) {
    List<ArchivePart> parts = new ArrayList<>();
    for (FollowedTable table : tables) {
      table.among(used).ifPresent(capture -> marks.require(table, capture));
      ArchivePart.of(table, marks).ifPresent(parts::add);
    }
    return parts;
  }

  static Archiving onFrom(Source source, LowMarks marks, List<Capture> used) {
    long version = source.bindingVersion();
    return new Archiving(require(source.archivedTables(), marks, used), version);
  }

  /**
   * A rebuild moves the mark without reading the changes in between. This emits those that CDC
   * still has up to {@code to}, and marks the others as lost.
   */
  static Archiving catchUp(
      Source source, Chain chain, Lsn to, Duration timeout, OpenIncrement increment) {
    if (source.archivedTables().isEmpty()) {
      return new Archiving(List.of(), source.bindingVersion());
    }
    Mark mark = chain.mark();
    // The mark can also lie beyond `to` and look valid: the rebuild chose to go back after a
    // restore, and capture has since found the mark's commit again.
    boolean restored =
        mark != null && (LowMarks.isRestored(source, mark) || mark.lsn().isAfter(to));
    Lsn from = mark == null ? Lsn.ZERO : restored ? lastShared(source, mark) : mark.lsn();
    LowMarks before = LowMarks.after(source, from);
    source.checkCatalog(before);
    long version = source.bindingVersion();
    List<ArchivePart> parts = new ArrayList<>();
    for (FollowedTable table : source.archivedTables()) {
      Optional<ArchivePart> part = ArchivePart.of(table, before);
      Lsn resumes = part.map(ArchivePart::first).orElse(null);
      boolean broken = table.among(chain.captures()).isPresent() && !from.next().equals(resumes);
      if (mark != null && (restored || broken)) {
        Loss loss = new Loss(table.name(), from, mark, resumes, restored);
        LOG.warn(
            "The archive of {} lacks changes after {}. {}", table.name(), mark.lsn(), loss.why());
        source.archiveLoss(loss, increment);
      }
      part.ifPresent(parts::add);
    }
    source.readChanges(
        new Source.Selection(Set.of(), List.of(), parts, mark),
        from,
        to,
        false,
        timeout,
        increment);
    LowMarks after = LowMarks.after(source, from);
    source.checkCatalog(after);
    Archiving archiving = new Archiving(parts, version);
    archiving.confirm(source, after);
    return archiving;
  }

  /**
   * The last commit from before the restore. Everything that the source has committed since then
   * has a later time than the mark's commit.
   */
  private static Lsn lastShared(SourceLog log, Mark mark) {
    return log.lastBy(mark.localTime(), mark.lsn()).map(Commit::lsn).orElse(Lsn.ZERO);
  }

  /**
   * Fails if the read may be incomplete. Check the catalog between the read and this call, because
   * a dropped column silently reads as NULL.
   */
  void confirm(Source source, LowMarks after) {
    boolean altered = version != source.bindingVersion() && !source.archivedTables().isEmpty();
    if (altered || !parts.stream().allMatch(part -> part.isWhole(after))) {
      throw new TransientFault("An archived table was altered or cleaned up during a read");
    }
  }

  /** The facts' captures, and one for each other table whose archive has begun by {@code to}. */
  List<Capture> capturesWith(List<Capture> ofFacts, Lsn to) {
    Map<Integer, Capture> byTable = new LinkedHashMap<>();
    ofFacts.forEach(capture -> byTable.put(capture.sourceObjectId(), capture));
    parts.stream()
        .filter(part -> !part.first().isAfter(to.next()))
        .forEach(
            part -> byTable.putIfAbsent(part.table().objectId(), part.ranges().get(0).instance()));
    return List.copyOf(byTable.values());
  }
}
