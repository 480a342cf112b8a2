package io.tidemark.protocol.simulation;

import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.Lsn;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Netting;
import io.tidemark.protocol.Slicer;
import io.tidemark.protocol.SourceState;
import io.tidemark.protocol.simulation.Checkpoint.Timed;
import io.tidemark.protocol.simulation.Keeper.OpenLane;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * What Flink does for several sources: tasks in which the sources, a window and the hand-over to
 * the lanes are chained, and checkpoints that each task takes at its own pace.
 */
final class LaneDataflow {
  private final World world;
  private final Attempt attempt;
  private final List<Task> tasks = new ArrayList<>();
  private final List<Keeper> keepers = new ArrayList<>();
  private Checkpoint underWay;

  LaneDataflow(World world, Attempt attempt, int parallelism, Checkpoint restored) {
    this.world = world;
    this.attempt = attempt;
    long slice = Math.max(world.millis(), restored == null ? 0 : restored.source.slice());
    for (int task = 0; task < parallelism; task++) {
      tasks.add(new Task(slice));
    }
    for (Site site : world.sites) {
      keepers.add(new Keeper(site, attempt, tasks.get(keepers.size() % parallelism)));
    }
    if (restored != null) {
      // After a rescale, a window's key can be that of any source.
      restored.windows.forEach(timed -> world.pick(tasks).net(world.pick(world.sites), timed));
      if (restored.tasks != parallelism) {
        world.count(Action.SOURCES_RESCALED);
      }
    }
    attempt.act(
        () -> attempt.job.attempt == attempt && tasks.stream().noneMatch(Task::owesSnapshot),
        this::coordinate);
  }

  List<Keeper> keepers() {
    return keepers;
  }

  /** Begins a checkpoint, or ends the one that every task has taken. */
  private void coordinate() {
    Checkpoint taken = underWay;
    if (taken == null) {
      underWay = new Checkpoint(attempt.job.nextCheckpointId(), SourceState.INITIAL);
      underWay.committables = List.of();
      underWay.tasks = tasks.size();
      return;
    }
    underWay = null;
    world.operator.mayKeep(taken);
    if (!world.strikes(Fault.CHECKPOINT_ABORTED)) {
      world.say(() -> attempt + " completes checkpoint " + taken.id);
      attempt.job.completed(taken);
      attempt.checkpoints.completed(taken.id);
      for (Task task : tasks) {
        task.notified = world.strikes(Fault.NOTIFICATION_LOST) ? task.notified : taken.id;
      }
    }
  }

  /** Null for the items of a run that has ended. */
  private OpenLane laneOf(StreamItem item) {
    long run = (item instanceof Batch batch ? batch.increment() : ((Increment) item).id()).run();
    for (Keeper keeper : keepers) {
      if (keeper.laneOf(run) != null) {
        return keeper.laneOf(run);
      }
    }
    return null;
  }

  /** As {@code ChangeSources}, {@code NettingWindow} and {@code LaneOperator} in one slot. */
  final class Task implements Slicer.Downstream {
    private final Slicer slicer;
    private final NavigableMap<Long, Map<Site, Netting>> windows = new TreeMap<>();
    private final Set<OpenLane> lanes = new LinkedHashSet<>();
    private Site emitting;
    private long barrier;
    private long notified;

    Task(long slice) {
      slicer =
          new Slicer(world.tuning, new SourceState(Lsn.ZERO, SourceState.INITIAL.last(), slice));
      attempt.act(this::owesSnapshot, this::snapshot);
      attempt.act(() -> notified != 0, this::notifyLanes);
    }

    void emit(Site site, Batch batch) {
      emitting = site;
      slicer.emit(batch, this);
    }

    void close(Site site, Increment increment) {
      emitting = site;
      attempt.checkpoints.closed(increment, barrier);
      slicer.close(increment, this);
    }

    @Override
    public void collect(StreamItem item, long slice) {
      if (!world.strikes(Fault.RECORD_LOST)) {
        net(emitting, new Timed(item, slice));
      }
    }

    private void net(Site key, Timed timed) {
      windows
          .computeIfAbsent(timed.slice(), any -> new LinkedHashMap<>())
          .computeIfAbsent(key, any -> new Netting())
          .add(timed.item());
    }

    @Override
    public void endSlice(long slice) {
      Map<Long, Map<Site, Netting>> due = windows.headMap(slice, true);
      Set<OpenLane> inSlice = new LinkedHashSet<>();
      for (Map<Site, Netting> keys : due.values()) {
        keys.values().forEach(window -> window.netted().forEach(item -> handOver(item, inSlice)));
      }
      due.clear();
      inSlice.forEach(OpenLane::wake);
      lanes.addAll(inSlice);
      if (inSlice.size() > 1) {
        world.count(Action.SOURCES_SHARE_A_SLICE);
      }
    }

    private void handOver(StreamItem item, Set<OpenLane> inSlice) {
      OpenLane open = laneOf(item);
      if (open != null) {
        open.lane.add(item);
        inSlice.add(open);
      }
    }

    private boolean owesSnapshot() {
      return underWay != null && barrier != underWay.id;
    }

    private void snapshot() {
      barrier = underWay.id;
      lanes.removeIf(OpenLane::isClosed);
      lanes.forEach(open -> open.lane.atBarrier(barrier));
      if (slicer.state().slice() > underWay.source.slice()) {
        underWay.source = slicer.state();
      }
      windows.forEach(
          (slice, keys) -> {
            for (Netting window : keys.values()) {
              window.contents().forEach(item -> underWay.windows.add(new Timed(item, slice)));
            }
          });
    }

    private void notifyLanes() {
      for (OpenLane open : lanes) {
        if (open.lane.checkpointCompleted(notified)) {
          open.wake();
        }
      }
      notified = 0;
    }
  }
}
