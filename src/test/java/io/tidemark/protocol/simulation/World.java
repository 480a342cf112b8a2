package io.tidemark.protocol.simulation;

import io.tidemark.config.Tuning;
import io.tidemark.protocol.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The scheduler and the virtual clock. Everything runs on one thread, and the seed picks each step.
 *
 * <p>Other things happen in the middle of a step too: each call to a fake database may first run
 * further steps, of any actor that is not itself in the middle of one.
 */
final class World implements Clock {
  private static final int DEEPEST_INTERLEAVING = 4;

  final SplittableRandom random;
  final Tuning tuning;
  final List<Site> sites = new ArrayList<>();
  final SharedTables shared;
  final AuditOracle audits = new AuditOracle(this);
  final LoadOracle loads = new LoadOracle(this);
  final Operator operator;
  final Map<Fault, Long> struck = new EnumMap<>(Fault.class);
  final Map<Action, Long> done = new EnumMap<>(Action.class);
  long publishes;

  private final List<Fault> possible = new ArrayList<>();
  private final Set<Fault> armed = EnumSet.noneOf(Fault.class);
  private final List<Actor> actors = new ArrayList<>();
  private final Consumer<String> trace;
  private final int sources;
  private int stepsPerFault;
  private long faultsLeft;
  private long faultsStruck;
  private long steps;
  private long millis;
  private int depth;

  /** Something that takes steps, one at a time. */
  static final class Actor {
    private final BooleanSupplier ready;
    private final Runnable step;
    private boolean busy;

    Actor(BooleanSupplier ready, Runnable step) {
      this.ready = ready;
      this.step = step;
    }
  }

  /**
   * A world with one job about to start.
   *
   * @param kinds empty to have the seed pick some
   * @param trace null to save the cost of wording it
   */
  World(long seed, int sources, long faults, Set<Fault> kinds, Consumer<String> trace) {
    this.random = new SplittableRandom(seed);
    this.trace = trace;
    this.sources = sources;
    this.faultsLeft = faults;
    this.stepsPerFault = 10 + random.nextInt(40);
    // With few kinds in a run, a rare kind meets the same state again and again.
    double share = 0.1 + 0.5 * random.nextDouble();
    Stream.of(Fault.values())
        .filter(fault -> hasSeveralSources() || !fault.needsSeveralSources())
        .filter(fault -> kinds.isEmpty() ? random.nextDouble() < share : kinds.contains(fault))
        .forEach(possible::add);
    Tuning usual = Tuning.DEFAULTS;
    // Limits so low that a handful of rows makes several slices, parts and increments.
    this.tuning =
        new Tuning(
            Tuning.Publish.AT_CHECKPOINT,
            usual.pollInterval(),
            1 + random.nextInt(8),
            1 + random.nextInt(8),
            usual.sumInSource(),
            usual.recompute(),
            1 + random.nextInt(3),
            usual.queryTimeout(),
            usual.scanTimeout(),
            usual.lockTimeout(),
            usual.retryFor(),
            Duration.ofSeconds(5),
            1 + random.nextInt(2),
            usual.warehouseConnections());
    for (char name = 'A'; name < 'A' + sources; name++) {
      sites.add(new Site(this, String.valueOf(name)));
    }
    this.shared = new SharedTables(this);
    this.operator = new Operator(this);
  }

  boolean hasSeveralSources() {
    return sources > 1;
  }

  void add(Actor actor) {
    actors.add(actor);
  }

  void remove(Collection<Actor> ended) {
    actors.removeAll(ended);
  }

  void step() {
    steps++;
    // Sources work side by side, so each gets as many steps between its heartbeats.
    millis += random.nextInt(100 / sources);
    depth++;
    try {
      if (!isCalm() && random.nextInt(sources * stepsPerFault) == 0) {
        faultsLeft--;
        // Storms and lulls, so that a long run also gets far between faults.
        if (random.nextInt(16) == 0) {
          stepsPerFault = 5 + random.nextInt(80);
        }
        if (!possible.isEmpty()) {
          operator.strike(pick(possible));
        }
      } else {
        stepAnActor();
      }
    } finally {
      depth--;
    }
    check();
  }

  void check() {
    for (Site site : sites) {
      site.oracle.check(site.warehouse.contents());
    }
    if (hasSeveralSources()) {
      audits.check();
    }
  }

  private void stepAnActor() {
    for (int tries = 0; tries < 2 * actors.size(); tries++) {
      Actor actor = pick(actors);
      if (!actor.busy && actor.ready.getAsBoolean()) {
        actor.busy = true;
        try {
          actor.step.run();
        } finally {
          actor.busy = false;
        }
        return;
      }
    }
  }

  /** Lets other actors run, now and then. */
  void interleave() {
    if (depth < DEEPEST_INTERLEAVING && random.nextInt(6) == 0) {
      for (int more = random.nextInt(4); more >= 0; more--) {
        step();
      }
    }
  }

  /** The same for a call that takes long. */
  void linger() {
    if (depth < DEEPEST_INTERLEAVING && random.nextInt(3) == 0) {
      for (int more = random.nextInt(16); more >= 0; more--) {
        step();
      }
    }
  }

  /** Whether the faults have stopped. */
  boolean isCalm() {
    return faultsLeft <= 0;
  }

  void calmDown() {
    faultsLeft = 0;
    armed.clear();
  }

  /** The fault strikes the next time that it can. */
  void arm(Fault fault) {
    armed.add(fault);
  }

  /** Whether an armed fault strikes here. */
  boolean strikes(Fault fault) {
    boolean now = armed.contains(fault) && random.nextInt(3) == 0;
    if (now) {
      armed.remove(fault);
      count(fault);
    }
    return now;
  }

  void count(Fault fault) {
    faultsStruck++;
    struck.merge(fault, 1L, Long::sum);
    say(() -> "FAULT " + fault);
  }

  void count(Action action) {
    done.merge(action, 1L, Long::sum);
    say(action::name);
  }

  long faultsStruck() {
    return faultsStruck;
  }

  long steps() {
    return steps;
  }

  void say(Supplier<String> event) {
    if (trace != null) {
      trace.accept(
          String.format(
              Locale.ROOT,
              "%9.3f %s%s",
              millis / 1000.0,
              "| ".repeat(Math.max(0, depth - 1)),
              event.get()));
    }
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  long millis() {
    return millis;
  }

  @Override
  public Duration elapsed() {
    return Duration.ofMillis(millis);
  }

  @Override
  public void pause(Duration span) {
    for (long until = millis + span.toMillis(); millis < until; ) {
      step();
    }
  }
}
