package io.tidemark.protocol.simulation;

import io.tidemark.model.IncrementId;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** One of the pipeline's source databases, with its chain in the warehouse and its own oracle. */
final class Site {
  final World world;
  final Oracle oracle = new Oracle();
  final TimeOracle times = new TimeOracle(this);
  final FakeSource source;
  final FakeWarehouse warehouse;

  /** The faults that can explain why it stops. */
  final Set<Fault> struck = EnumSet.noneOf(Fault.class);

  /** For each fact, the increments whose purges have been read. */
  final Map<Integer, Set<IncrementId>> purgesRead = new HashMap<>();

  /** Whether nobody mends it if it stops. */
  boolean neglected;

  boolean unreachable;

  /** Until then its lane stages and publishes nothing, while its run reads and beats. */
  long publishesFrom;

  private final String name;

  Site(World world, String name) {
    this.world = world;
    this.name = name;
    this.source = new FakeSource(this);
    this.warehouse = new FakeWarehouse(this);
  }

  void say(Supplier<String> event) {
    world.say(world.hasSeveralSources() ? () -> name + ": " + event.get() : event);
  }

  @Override
  public String toString() {
    return name;
  }
}
