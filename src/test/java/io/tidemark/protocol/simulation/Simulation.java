package io.tidemark.protocol.simulation;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tidemark.protocol.Lease;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.LoggerConfig;

/** Runs the protocol under seeded faults, and then sees that the pipeline catches up. */
public final class Simulation {
  private static final int FAULTS_PER_RUN = 5;

  /** A close needs a loaded fact, and compaction days of publishes. */
  private static final int FAULTS_PER_MAINTAINED_RUN = 25;

  private static final int ONE_MAINTAINED_RUN_IN = 5;
  private static final int ONE_RUN_WITH_SEVERAL_SOURCES_IN = 7;
  private static final int TRACE_LINES = 150;

  private final Map<Fault, Long> struck = new EnumMap<>(Fault.class);
  private final Map<Action, Long> done = new EnumMap<>(Action.class);
  private long steps;
  private long publishes;

  /** {@code .ci/simulate} calls it with RUNS [SEED], or with "long", FAULTS [SEED]. */
  public static void main(String[] args) {
    boolean oneLongRun = args[0].equals("long");
    int at = oneLongRun ? 1 : 0;
    long count = Long.parseLong(args[at]);
    long seed =
        args.length > at + 1
            ? Long.parseLong(args[at + 1])
            : new SplittableRandom().nextLong(1L << 48);
    System.out.println("Seed " + seed);
    Simulation simulation = new Simulation();
    logTheProtocol(false);
    try {
      if (oneLongRun) {
        simulation.runLong(seed, count);
      } else {
        simulation.run(seed, count);
      }
    } catch (Violation e) {
      System.out.println(e.getMessage());
      System.exit(1);
    }
    System.out.println(simulation);
  }

  /** Its warnings are expected here, by the thousand. */
  static void logTheProtocol(boolean on) {
    LoggerContext context = LoggerContext.getContext(false);
    String name = Lease.class.getPackageName();
    if (on) {
      context.getConfiguration().removeLogger(name);
    } else {
      context.getConfiguration().addLogger(name, new LoggerConfig(name, Level.OFF, false));
    }
    context.updateLoggers();
  }

  /** Each run has the seed after the one before. */
  void run(long firstSeed, long runs) {
    for (long seed = firstSeed; seed < firstSeed + runs; seed++) {
      long own = seed;
      explaining(".ci/simulate 1 " + own, trace -> playShort(own, Set.of(), trace));
    }
  }

  /** One pipeline, with every kind of fault. */
  void runLong(long seed, long faults) {
    explaining(
        ".ci/simulate long " + faults + " " + seed,
        trace -> {
          World world =
              new World(seed, sourcesOf(seed), Long.MAX_VALUE, EnumSet.allOf(Fault.class), trace);
          List<Maintenance> maintenance = maintain(world);
          while (world.faultsStruck() < faults) {
            world.step();
          }
          new Settling(world).settle();
          maintenance.forEach(Maintenance::compactToTheEnd);
          return world;
        });
  }

  static World playShort(long seed, Set<Fault> kinds, Consumer<String> trace) {
    boolean maintained = kinds.isEmpty() && seed % ONE_MAINTAINED_RUN_IN == 0;
    World world =
        new World(
            seed,
            kinds.isEmpty() ? sourcesOf(seed) : 1,
            maintained ? FAULTS_PER_MAINTAINED_RUN : FAULTS_PER_RUN,
            kinds,
            trace);
    List<Maintenance> maintenance = maintained ? maintain(world) : List.of();
    while (!world.isCalm()) {
      world.step();
    }
    new Settling(world).settle();
    maintenance.forEach(Maintenance::compactToTheEnd);
    return world;
  }

  private static int sourcesOf(long seed) {
    return seed % ONE_RUN_WITH_SEVERAL_SOURCES_IN != 0 ? 1 : 2 + Math.floorMod(seed, 2);
  }

  private static List<Maintenance> maintain(World world) {
    return world.sites.stream().map(Maintenance::new).toList();
  }

  /** Short runs with only these kinds, for a race that needs them close together. */
  void runWith(Set<Fault> kinds, long runs) {
    for (long seed = 1; seed <= runs; seed++) {
      long own = seed;
      explaining("run this test again; its seed was " + own, trace -> playShort(own, kinds, trace));
    }
  }

  /** A failure is played again, this time with its trace. */
  private void explaining(String replay, Function<Consumer<String>, World> play) {
    try {
      World world = play.apply(null);
      world.struck.forEach((fault, count) -> struck.merge(fault, count, Long::sum));
      world.done.forEach((action, count) -> done.merge(action, count, Long::sum));
      steps += world.steps();
      publishes += world.publishes;
    } catch (Violation | RuntimeException failure) {
      Deque<String> trace = new ArrayDeque<>();
      assertThrows(
          failure.getClass(),
          () ->
              play.apply(
                  line -> {
                    trace.add(line);
                    if (trace.size() > TRACE_LINES) {
                      trace.remove();
                    }
                  }));
      Violation explained =
          new Violation(
              "%s\n\n%s\nTo repeat it: %s"
                  .formatted(
                      String.join("\n", trace),
                      failure instanceof Violation ? failure.getMessage() : failure,
                      replay));
      explained.initCause(failure);
      throw explained;
    }
  }

  Map<Fault, Long> struck() {
    return struck;
  }

  Map<Action, Long> done() {
    return done;
  }

  private static String line(Enum<?> kind, long count) {
    return String.format(
        Locale.ROOT, "%,12d  %s%n", count, kind.name().toLowerCase(Locale.ROOT).replace('_', ' '));
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    struck.forEach((fault, count) -> text.append(line(fault, count)));
    done.forEach((action, count) -> text.append(line(action, count)));
    long faults = struck.values().stream().mapToLong(Long::longValue).sum();
    return text
        + String.format(
            Locale.ROOT,
            "%,d faults, %,d publishes, %,d steps. Every guarantee held.",
            faults,
            publishes,
            steps);
  }
}
