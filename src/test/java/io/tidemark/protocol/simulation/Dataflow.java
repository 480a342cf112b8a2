package io.tidemark.protocol.simulation;

import io.tidemark.config.Tuning;
import io.tidemark.model.Batch;
import io.tidemark.model.Increment;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Collector;
import io.tidemark.protocol.Committable;
import io.tidemark.protocol.Netting;
import io.tidemark.protocol.Output;
import io.tidemark.protocol.Publisher;
import io.tidemark.protocol.Slicer;
import io.tidemark.protocol.StagedIncrements;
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
 * What Flink does between the source and the warehouse: queues, keyed windows, aligned barriers,
 * and commits on notification. Each queue is drained at its own pace, so records are late and
 * interleaved.
 */
final class Dataflow implements Output, Slicer.Downstream {
  private record Watermark(long slice) {}

  private record Report(long slice, Committable report) {}

  private final World world;
  private final Site site;
  private final Job job;
  private final Attempt attempt;
  private final Slicer slicer;
  private final Publisher publisher;
  private final Collector collector = new Collector();
  private final boolean whenStaged;
  private final StagedIncrements staged;
  private final Publisher stagedPublisher;
  private long reached = Long.MIN_VALUE;
  private boolean publishDue;
  private boolean publishing;
  private final List<StagingTask> tasks = new ArrayList<>();
  private final List<Committable> uncommitted = new ArrayList<>();
  private boolean recovered;
  private Checkpoint underWay;
  private long sourceNotified;
  private long committerNotified;

  Dataflow(World world, Job job, Run run, Slicer slicer, int parallelism, Checkpoint restored) {
    this.world = world;
    this.job = job;
    this.site = run.site;
    this.attempt = run.attempt;
    Warehouse warehouse = run.warehouse;
    this.slicer = slicer;
    this.publisher =
        new Publisher(warehouse, world.tuning, world, restored == null ? -1 : restored.id);
    this.whenStaged = job.publish == Tuning.Publish.WHEN_STAGED;
    this.staged = new StagedIncrements();
    this.stagedPublisher = new Publisher(warehouse, world.tuning, world, -1);
    for (int task = 0; task < parallelism; task++) {
      tasks.add(new StagingTask(new Stager(warehouse)));
    }
    if (restored != null) {
      restored.windows.forEach(timed -> taskOf(timed.item()).net(timed));
      uncommitted.addAll(restored.committables);
    }
    attempt.act(
        () -> job.attempt == attempt && (underWay == null || underWay.committables != null),
        this::coordinate);
    attempt.act(() -> sourceNotified != 0, this::notifySource);
    attempt.act(
        () ->
            !recovered
                || committerNotified != 0
                || tasks.stream().anyMatch(task -> !task.out.isEmpty()),
        this::commitOrCollect);
    attempt.act(() -> publishDue, this::publishStaged);
  }

  /** On a thread of its own, while reports go on arriving. */
  private void publishStaged() {
    publishDue = false;
    publishing = true;
    staged
        .take()
        .ifPresent(
            increments -> {
              stagedPublisher.publish(increments);
              world.count(Action.PUBLISH_WHEN_STAGED);
            });
    publishing = false;
  }

  @Override
  public void emit(Batch batch) {
    slicer.emit(batch, this);
  }

  @Override
  public void close(Increment increment) {
    world.say(
        () ->
            "%s closes %s %s at %s"
                .formatted(attempt, increment.kind(), increment.id(), increment.to().lsn().high()));
    slicer.close(increment, this);
  }

  @Override
  public boolean isBackedUp() {
    return slicer.isBackedUp();
  }

  @Override
  public void allPublished() {
    slicer.allPublished();
  }

  @Override
  public void collect(StreamItem item, long slice) {
    if (!world.strikes(Fault.RECORD_LOST)) {
      taskOf(item).in.add(new Timed(item, slice));
    } else if (!(item instanceof Batch)) {
      // An increment without its end is never published, and nor are those that follow it.
      site.warehouse.publishedByRun = null;
    }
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
      underWay = new Checkpoint(job.nextCheckpointId(), slicer.state());
      tasks.forEach(task -> task.in.add(underWay));
      return;
    }
    underWay = null;
    // A savepoint is like an aborted checkpoint, in that it commits nothing.
    world.operator.mayKeep(taken);
    // A job that publishes when staged must catch up although every checkpoint fails.
    if (!world.strikes(Fault.CHECKPOINT_ABORTED) && !(whenStaged && world.isCalm())) {
      world.say(() -> attempt + " completes checkpoint " + taken.id);
      job.completed(taken);
      sourceNotified = world.strikes(Fault.NOTIFICATION_LOST) ? sourceNotified : taken.id;
      committerNotified = world.strikes(Fault.NOTIFICATION_LOST) ? committerNotified : taken.id;
    }
  }

  private void notifySource() {
    sourceNotified = 0;
    slicer.checkpointCompleted();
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
      while (!task.out.isEmpty()
          && !(task.out.peek() instanceof Checkpoint)
          && !staged.isBackedUp()) {
        Object message = task.out.remove();
        if (message instanceof Committable report) {
          collector.add(report);
        } else if (message instanceof Report report) {
          staged.add(report.slice(), report.report());
        } else {
          task.watermark = ((Watermark) message).slice();
          passWatermark();
        }
      }
    }
    if (!publishDue
        && !publishing
        && tasks.stream().allMatch(task -> task.out.peek() instanceof Checkpoint)) {
      Checkpoint barrier = (Checkpoint) tasks.get(0).out.peek();
      tasks.forEach(task -> task.out.remove());
      collector.atBarrier(barrier.id).ifPresent(uncommitted::add);
      barrier.committables = List.copyOf(uncommitted);
    }
  }

  private void passWatermark() {
    long least = tasks.stream().mapToLong(task -> task.watermark).min().orElseThrow();
    if (least > reached) {
      reached = least;
      staged.reached(least);
      publishDue = true;
    }
  }

  /** A window and the staging task that is chained to it. A checkpoint is its own barrier. */
  private final class StagingTask {
    final Deque<Object> in = new ArrayDeque<>();
    final Deque<Object> out = new ArrayDeque<>();
    long watermark = Long.MIN_VALUE;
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
          if (whenStaged) {
            stager.flush();
            stager.report().ifPresent(report -> out.add(new Report(watermark.slice(), report)));
            out.add(watermark);
          }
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
