package io.tidemark.protocol.simulation;

import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.Closer;
import io.tidemark.protocol.Source;
import io.tidemark.protocol.simulation.FakeWarehouse.Contents;
import java.util.Optional;
import java.util.Set;

/** As {@code tidemark close}: it waits for the mark, and then asks again under the lock. */
final class CloseCommand implements Maintenance.Command {
  private final World world;
  private final int fact;
  private final long below;
  private final Source source;
  private final long logEndAtCall;
  private long lastWriteAtCall;
  private Optional<Lsn> fence = Optional.empty();
  private boolean waited;

  CloseCommand(World world, int fact, long below) {
    this.world = world;
    this.fact = fact;
    this.below = below;
    this.source =
        new SourceConnection(
            world, "close", world::interleave, new SourceConnection.Binding(Set.of(), false));
    this.logEndAtCall = world.source.now.end;
    this.lastWriteAtCall = world.source.now.lastWriteSerial;
    world.say(() -> "a close of fact " + fact + " below " + below + " is called");
  }

  @Override
  public boolean step() {
    try {
      if (waited) {
        world.warehouse.change(this::close);
        return false;
      }
      waited = awaitMark();
      return true;
    } catch (TidemarkException | TransientFault e) {
      world.say(e::getMessage);
      world.count(Action.CLOSE_REFUSED);
      return false;
    }
  }

  private boolean awaitMark() {
    fence = fence.or(() -> Optional.of(source.capturedMax()).filter(this::isPastCall));
    Contents now = world.warehouse.contents();
    if (!mayClose(now)) {
      return false;
    }
    Mark mark = now.published.mark();
    if (mark != null) {
      Closer.requireMarkOfSource(source, mark, now.captures);
    }
    return true;
  }

  private boolean isPastCall(Lsn captured) {
    return captured.high() >= logEndAtCall;
  }

  private boolean close(Contents next) {
    boolean closes = below > next.closedBelow(fact) && mayClose(next);
    if (closes) {
      world.count(Action.CLOSE);
      world.oracle.closing(next, fact, below, lastWriteAtCall);
      new FactTables(world, next).close(fact, below);
    }
    return closes;
  }

  private boolean mayClose(Contents now) {
    return Closer.mayClose(
        new TableName("fact", "F" + fact),
        new Closer.Standing(
            now.published,
            now.live.contains(fact),
            now.resyncs.stream().anyMatch(request -> request.covers(fact)),
            world.warehouse.hasLiveWriter()),
        fence);
  }

  @Override
  public Action interruption() {
    return Action.CLOSE_INTERRUPTED;
  }
}
