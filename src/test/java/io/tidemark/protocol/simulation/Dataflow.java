package io.tidemark.protocol.simulation;

import io.tidemark.config.Tuning;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Collector;
import io.tidemark.protocol.Committable;
import io.tidemark.protocol.Netting;
import io.tidemark.protocol.Publisher;
import io.tidemark.protocol.Slicer;
import io.tidemark.protocol.Stager;
import io.tidemark.protocol.Warehouse;
import io.tidemark.protocol.simulation.Checkpoint.Timed;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * What Flink does around the sources: checkpoints, queues, keyed windows, aligned barriers, and
 * commits on notification. Each queue is drained at its own pace, so records are late and
 * interleaved. With lanes there are only the checkpoints, and the commit of restored committables.
 */
final class Dataflow implements Slicer.Downstream {
  private record Watermark(long slice) {}

  private final World world;
  private final Job job;
  private final Attempt attempt;
  private final Publisher publisher;
  private final Collector collector = new Collector();
  private final List<StagingTask> tasks = new ArrayList<>();
  private final List<Committable> uncommitted = new ArrayList<>();
  private boolean recovered;
  private Checkpoint underWay;
  private long committerNotified;

  Dataflow(World world, Attempt attempt, Checkpoint restored) {
    this.world = world;
    this.job = attempt.job;
    this.attempt = attempt;
    // The sink has work only with one source, whose run lasts as long as the attempt.
    Warehouse warehouse = attempt.keepers.get(0).run.warehouse;
    this.publisher =
        new Publisher(warehouse, job.tuning, world, restored == null ? -1 : restored.id);
    for (int task = 0; task < job.parallelism && !job.usesLanes(); task++) {
      tasks.add(new StagingTask(new Stager(warehouse)));
    }
    if (restored != null) {
      uncommitted.addAll(restored.committables);
      if (!job.usesLanes()) {
        restored.windows.forEach(timed -> taskOf(timed.item()).net(timed));
      } else if (!uncommitted.isEmpty()) {
        world.count(Action.LANE_STARTS_BESIDE_COMMITTABLES);
      }
    }
    attempt.act(
        () -> job.attempt == attempt && (underWay == null || underWay.committables != null),
        this::coordinate);
    if (job.usesLanes()) {
      attempt.keepers.forEach(
          keeper ->
              attempt.act(
                  () -> underWay != null && !keeper.hasTaken(underWay),
                  () -> keeper.snapshot(underWay)));
    }
    attempt.act(
        () -> !recovered || committerNotified != 0 || hasReports() || isAligned(),
        this::commitOrCollect);
  }

  @Override
  public void collect(StreamItem item, long slice) {
    taskOf(item).in.add(new Timed(item, slice));
  }

  @Override
  public void endSlice(long slice) {
    tasks.forEach(task -> task.in.add(new Watermark(slice)));
  }

  private StagingTask taskOf(StreamItem item) {
    return tasks.get(item.shard() % tasks.size());
  }

  /** Begins a checkpoint, or ends the one that every task has taken. */
  private void coordinate() {
    Checkpoint taken = underWay;
    if (taken == null) {
      underWay = new Checkpoint(job.nextCheckpointId());
      if (!job.usesLanes()) {
        attempt.keepers.get(0).snapshot(underWay);
        tasks.forEach(task -> task.in.add(underWay));
      }
      return;
    }
    underWay = null;
    // A savepoint is like an aborted checkpoint, in that it commits nothing.
    world.operator.mayKeep(taken);
    // A job that publishes when staged must catch up although every checkpoint fails.
    boolean whenStaged = job.tuning.publish() == Tuning.Publish.WHEN_STAGED;
    if (!world.strikes(Fault.CHECKPOINT_ABORTED) && !(whenStaged && world.isCalm())) {
      world.say(() -> attempt + " completes checkpoint " + taken.id);
      job.completed(taken);
      attempt.checkpoints.completed(taken.id);
      attempt.keepers.forEach(keeper -> keeper.notifyOf(taken));
      if (!uncommitted.isEmpty() && !world.strikes(Fault.NOTIFICATION_LOST)) {
        committerNotified = taken.id;
      }
    }
  }

  private void commitOrCollect() {
    if (!recovered) {
      commitUpTo(Long.MAX_VALUE);
      recovered = true;
    } else if (committerNotified != 0 && world.random.nextInt(4) != 0) {
      long checkpoint = committerNotified;
      committerNotified = 0;
      commitUpTo(checkpoint);
    } else {
      collectReports();
    }
  }

  private void commitUpTo(long checkpoint) {
    while (!uncommitted.isEmpty() && uncommitted.get(0).checkpoint() <= checkpoint) {
      publisher.publish(uncommitted.remove(0));
    }
  }

  /** A queue that has delivered the barrier waits for the others to. */
  private void collectReports() {
    for (StagingTask task : tasks) {
      while (task.out.peek() instanceof Committable) {
        collector.add((Committable) task.out.remove());
      }
    }
    if (isAligned()) {
      tasks.forEach(task -> task.out.remove());
      collector.atBarrier(underWay.id).ifPresent(uncommitted::add);
      underWay.committables = List.copyOf(uncommitted);
    }
  }

  private boolean hasReports() {
    for (StagingTask task : tasks) {
      if (task.out.peek() instanceof Committable) {
        return true;
      }
    }
    return false;
  }

  /** Whether the barrier is next in all of the collector's queues. */
  private boolean isAligned() {
    return underWay != null
        && underWay.committables == null
        && underWay.sources.size() == world.sites.size()
        && tasks.stream().allMatch(task -> task.out.peek() instanceof Checkpoint);
  }

  /** A window and the staging task that is chained to it. A checkpoint is its own barrier. */
  private final class StagingTask {
    final Deque<Object> in = new ArrayDeque<>();
    final Deque<Object> out = new ArrayDeque<>();
    private final NavigableMap<Long, Map<Integer, Netting>> windows = new TreeMap<>();
    private final Stager stager;

    StagingTask(Stager stager) {
      this.stager = stager;
      attempt.act(() -> !in.isEmpty(), this::takeSome);
    }

    private void takeSome() {
      for (int some = 1 + world.random.nextInt(2 * in.size()); some > 0 && !in.isEmpty(); some--) {
        Object message = in.remove();
        if (message instanceof Timed timed) {
          net(timed);
        } else if (message instanceof Watermark watermark) {
          fire(windows.headMap(watermark.slice(), true));
        } else {
          snapshot((Checkpoint) message);
        }
      }
    }

    void net(Timed timed) {
      windows
          .computeIfAbsent(timed.slice(), any -> new TreeMap<>())
          .computeIfAbsent(timed.item().shard(), any -> new Netting())
          .add(timed.item());
    }

    private void fire(Map<Long, Map<Integer, Netting>> due) {
      due.values()
          .forEach(
              shards -> shards.values().forEach(window -> window.netted().forEach(stager::add)));
      due.clear();
      // In place of a full buffer.
      if (world.random.nextInt(4) == 0) {
        stager.flush();
      }
    }

    private void snapshot(Checkpoint barrier) {
      stager.flush();
      stager.report().ifPresent(out::add);
      windows.forEach(
          (slice, shards) ->
              shards
                  .values()
                  .forEach(
                      window ->
                          window
                              .contents()
                              .forEach(item -> barrier.windows.add(new Timed(item, slice)))));
      out.add(barrier);
    }
  }
}
