package io.tidemark.protocol;

import static java.util.Objects.requireNonNull;

import io.tidemark.config.Tuning;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.IncrementId;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Rebuild.Scanned;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what a run reads next: changes, a load, or a resync. */
public final class ReadLoop {
  private static final Logger LOG = LoggerFactory.getLogger(ReadLoop.class);

  private static final Duration QUIET_POLL = Duration.ofSeconds(1);

  private final Tuning tuning;
  private final Ports ports;
  private final Source source;
  private final Chain chain;
  private final Tail tail;
  private final Interval requestPoll;
  private final Interval claimPoll;
  private final long run;
  private final boolean wholeResyncAtStart;

  /** The facts that are exact at the mark, and so can follow changes. */
  private final Set<Integer> live = new TreeSet<>();

  /**
   * The requests whose resync has been read. The warehouse lists them as pending until they are
   * published, and they must not be started again.
   */
  private final Set<Long> requestsDone = new HashSet<>();

  private List<PendingResync> requests;
  private boolean tailing;
  private @Nullable Running running;

  /** The last rebuild that was read, until it is known to be published. */
  private @Nullable Unpublished unpublished;

  private record Running(Rebuild rebuild, Tasks.Task<Scanned> scan) {}

  /**
   * A rebuild that has been read. Its own number cannot tell whether it is published: it got that
   * when its scan began, and the tail may have closed higher numbers first.
   *
   * @param later only increments that follow the rebuild have a higher number than this
   */
  private record Unpublished(IncrementId rebuild, long later) {
    boolean isCoveredBy(IncrementId last) {
      return last.equals(rebuild) || (last.run() == rebuild.run() && last.number() > later);
    }
  }

  public ReadLoop(Tuning tuning, Ports ports, Start start, Chain chain) {
    this.tuning = tuning;
    this.ports = ports;
    this.source = ports.sources().get();
    this.chain = chain;
    this.tail = new Tail(tuning, ports, source, chain);
    this.requestPoll = new Interval(ports.clock(), Lease.beatInterval(tuning));
    this.claimPoll = new Interval(ports.clock(), Lease.beatInterval(tuning).dividedBy(4));
    this.run = start.published().run();
    this.requests = start.resyncs();
    // A resync that waits at the start may be there because the changes cannot be followed.
    this.wholeResyncAtStart = requests.stream().anyMatch(PendingResync::isWhole);
    if (!wholeResyncAtStart) {
      live.addAll(start.liveFacts());
      tailing = !live.isEmpty() || (chain.mark() != null && !source.archivedTables().isEmpty());
    }
  }

  /** Returns whether there is more to do at once. It can be repeated after a transient fault. */
  public boolean step() {
    if (ports.output().isBackedUp()) {
      return false;
    }
    if (running == null) {
      running = nextRebuild().filter(this::mayStart).map(this::start).orElse(null);
    }
    if (running != null && running.scan().isDone() && finish(running)) {
      return true;
    }
    return tailing && tail.step(live);
  }

  /** How long to wait after a step that has left nothing to do. */
  public Duration pause() {
    Duration poll = tuning.pollInterval();
    if (running != null || !tail.isQuiet() || poll.compareTo(QUIET_POLL) >= 0) {
      return poll;
    }
    return Collections.min(List.of(QUIET_POLL, poll.multipliedBy(10)));
  }

  private Optional<Rebuild> nextRebuild() {
    if (requestPoll.isDue()) {
      requests = ports.warehouse().pendingResyncs();
      requestPoll.restart();
    }
    // A resync of all facts goes first, because until it is done it may be that no fact follows the
    // mark.
    PendingResync request =
        requests.stream()
            .filter(each -> !requestsDone.contains(each.id()))
            .min(Comparator.comparing(each -> !each.isWhole()))
            .orElse(null);
    // The run that this one replaced may have given up the resync of all facts. A resync of one
    // fact would then move the mark without the others, so start again.
    if (wholeResyncAtStart && !tailing && request != null && !request.isWhole()) {
      throw new RestartNeeded("The resync that was waiting at the start is no longer pending.");
    }
    Set<Integer> facts = new TreeSet<>(source.facts());
    if (request != null) {
      facts.removeIf(fact -> !request.covers(fact));
      if (facts.isEmpty() && !request.isWhole()) {
        giveUp(
            request.id(),
            new TidemarkException(
                ErrorCode.BAD_PIPELINE, "The job's pipeline file does not list that fact."));
        return Optional.empty();
      }
    } else {
      facts.removeAll(live);
      if (tailing && facts.isEmpty()) {
        return Optional.empty();
      }
    }
    return Optional.of(new Rebuild(facts, new TreeSet<>(live), request, tuning, ports, chain));
  }

  private boolean mayStart(Rebuild rebuild) {
    if (!claimPoll.isDue()) {
      return false;
    }
    if (unpublished != null && unpublished.isCoveredBy(ports.warehouse().published().last())) {
      unpublished = null;
    }
    // Publishing a rebuild ends the run's claim, even a claim made for the next rebuild. So while
    // one is unpublished, ask with a limit of 0. That succeeds only with a single source, which
    // needs no claim.
    if (ports.warehouse().claimLoad(run, unpublished == null ? tuning.loadsAtOnce() : 0)) {
      return true;
    }
    // `init` can fence off a frozen job without ending its heartbeat. Such a run gets no claim, and
    // would wait here for ever.
    if (ports.warehouse().published().run() != run) {
      throw new RestartNeeded("This run is no longer the writer, and so cannot load.");
    }
    claimPoll.restart();
    if (unpublished == null) {
      ports.watcher().begun(rebuild.requestId(), rebuild.facts(), !tailing);
      ports.watcher().waitingForOthers();
    }
    return false;
  }

  private Running start(Rebuild rebuild) {
    ports.watcher().begun(rebuild.requestId(), rebuild.facts(), !tailing);
    return new Running(rebuild, ports.tasks().start(rebuild::scan));
  }

  /** Returns false while the tail has not yet reached the position of the scan. */
  private boolean finish(Running done) {
    Rebuild rebuild = done.rebuild();
    Scanned scanned;
    try {
      scanned = done.scan().join();
    } catch (TidemarkException e) {
      if (rebuild.request() == null
          || (e.code() != ErrorCode.BAD_SNAPSHOT && e.code() != ErrorCode.NO_ROW_KEY)) {
        throw e;
      }
      giveUp(rebuild.requestId(), e);
      return true;
    }
    // Changes that can still be followed go first, so that a resync holds only corrections.
    if (!live.isEmpty() && scanned.commit().lsn().isAfter(requireNonNull(chain.mark()).lsn())) {
      return false;
    }
    Set<Integer> others = new TreeSet<>(live);
    others.removeAll(scanned.facts());
    running = null;
    rebuild.finish(source, scanned, others);
    unpublished = new Unpublished(scanned.increment().id(), chain.open().id().number());
    ports.watcher().read();
    live.addAll(rebuild.facts());
    tailing = true;
    requestsDone.add(rebuild.requestId());
    return true;
  }

  /** A resync that cannot be done as it was asked for is no reason to stop a sound pipeline. */
  private void giveUp(long request, TidemarkException cause) {
    LOG.error("Resync {} is given up. {}", request, cause.getMessage());
    ports.warehouse().giveUp(request, requireNonNull(cause.getMessage()));
    ports.watcher().givenUp();
    // It is not added to requestsDone, because a warehouse that is restored from a backup can have
    // it pending again during this run.
    requests = requests.stream().filter(each -> each.id() != request).toList();
    running = null;
    if (!tailing) {
      throw new RestartNeeded(
          "Starting again without resync " + request + ". " + cause.getMessage());
    }
  }
}
