package io.tidemark.protocol.simulation;

import io.tidemark.protocol.Compaction;
import io.tidemark.protocol.simulation.FakeWarehouse.Contents;
import java.time.Duration;

/** As {@code tidemark compact}, with steps so small that a few rows need each kind of them. */
final class CompactCommand implements Maintenance.Command {
  private final World world;
  private final Site site;
  private final Compaction compaction;
  private boolean begun;

  CompactCommand(Site site) {
    this.site = site;
    this.world = site.world;
    // The warehouse's clock sets the bound, and may be ahead of the source's.
    Duration age = Duration.ofHours(world.random.nextInt(-24, 36));
    this.compaction =
        new Compaction(
            site.source.clock().toInstant().minus(age),
            1 + world.random.nextInt(3),
            1 + world.random.nextInt(8));
    site.say(compaction::toString);
  }

  @Override
  public boolean step() {
    Contents before = site.warehouse.contents();
    boolean hasWork = begun || !compaction.kept(new LockedHistory(world, before)).isEmpty();
    boolean more =
        hasWork && site.warehouse.change(next -> compaction.step(new LockedHistory(world, next)));
    Contents after = site.warehouse.contents();
    HistoryOracle.requireRightlyRemoved(before, after, compaction.before());
    site.times.compacted(before, after);
    if (!more) {
      HistoryOracle.requireCompacted(after, compaction.before());
      if (hasWork) {
        HistoryOracle.requireNoRowLeftBehind(after);
        world.count(Action.COMPACTION_FINISHED);
      }
    }
    begun = true;
    return more;
  }

  @Override
  public Action interruption() {
    return Action.COMPACTION_INTERRUPTED;
  }
}
