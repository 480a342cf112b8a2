package io.tidemark.protocol.simulation;

import io.tidemark.protocol.simulation.FakeWarehouse.Contents;
import java.util.ArrayList;
import java.util.List;

/**
 * What people do to a source's rows over the years. It goes on among the faults, and ends with
 * them.
 */
final class Maintenance {
  private static final int MOST_COMMANDS = 3;
  private static final int STEPS_TO_COMPACT = 100_000;

  /** One that takes several transactions, so that anything can happen between them. */
  interface Command {
    /** Returns whether there is more to do. */
    boolean step();

    Action interruption();
  }

  private final World world;
  private final Site site;
  private final List<Command> running = new ArrayList<>();

  Maintenance(Site site) {
    this.site = site;
    this.world = site.world;
    int rarity = 2 + world.random.nextInt(6);
    world.add(
        new World.Actor(() -> !world.isCalm() && world.random.nextInt(rarity) == 0, this::begin));
    world.add(new World.Actor(() -> !world.isCalm() && !running.isEmpty(), this::goOn));
  }

  private void begin() {
    int fact = world.pick(Definition.FACTS);
    switch (world.random.nextInt(16)) {
      case 0, 1, 2, 3, 4 -> close(fact);
      case 5, 6 -> reopen(fact);
      case 7, 8, 9, 10 -> purge(fact);
      case 11, 12 -> start(new CompactCommand(site));
      case 13 -> resync(fact);
      default -> {
        // Rarely, since a job that is stopped again and again publishes nothing.
        if (world.random.nextInt(6) == 0) {
          edit(fact);
        }
      }
    }
  }

  private void start(Command command) {
    if (running.size() < MOST_COMMANDS) {
      running.add(command);
    }
  }

  private void goOn() {
    Command command = world.pick(running);
    if (world.random.nextInt(40) == 0) {
      world.count(command.interruption());
      running.remove(command);
    } else if (!command.step()) {
      running.remove(command);
    }
  }

  private void close(int fact) {
    long bound = site.warehouse.contents().closedBelow(fact);
    if (bound < FakeSource.PRODUCTS) {
      start(new CloseCommand(site, fact, world.random.nextLong(bound, FakeSource.PRODUCTS) + 1));
    }
  }

  private void reopen(int fact) {
    Contents now = site.warehouse.contents();
    if (now.closedBelow(fact) > 0 && now.live.contains(fact)) {
      long from = world.random.nextLong(now.closedBelow(fact));
      site.say(() -> "fact " + fact + " is reopened from " + from);
      world.count(from == 0 ? Action.REOPEN_ALL : Action.REOPEN_SOME);
      site.warehouse.change(
          next -> {
            new FactTables(site, next).reopen(fact, from);
            return next;
          });
    }
  }

  private void purge(int fact) {
    Contents now = site.warehouse.contents();
    Definition definition = now.definitions.get(fact);
    boolean seen = world.random.nextBoolean();
    if (site.source.purge(
        sale ->
            sale.table() == definition.table() && definition.keyOf(sale) < now.closedBelow(fact),
        seen)) {
      world.count(seen ? Action.PURGE : Action.PURGE_UNSEEN);
    }
  }

  private void resync(int fact) {
    if (site.warehouse.contents().resyncs.size() < 3) {
      if (world.random.nextInt(6) == 0) {
        world.operator.stopAJob();
      }
      site.warehouse.requestResync(
          world.random.nextInt(3) == 0 ? site.source.takeSnapshot() : null, fact);
    }
  }

  /** {@code init} refuses only while a heartbeat goes on, so a frozen job can outlive it. */
  private void edit(int fact) {
    if (hasLiveWriter()) {
      world.operator.stopAJob();
    }
    if (!hasLiveWriter()) {
      world.sites.forEach(each -> each.warehouse.editFormula(fact));
      world.count(Action.FORMULA_EDITED);
    }
  }

  private boolean hasLiveWriter() {
    return world.sites.stream().anyMatch(each -> each.warehouse.hasLiveWriter());
  }

  /** Whatever was interrupted, one more compaction must finish it. */
  void compactToTheEnd() {
    Command command = new CompactCommand(site);
    for (int steps = 0; command.step(); steps++) {
      world.check();
      if (steps == STEPS_TO_COMPACT) {
        throw new Violation("Stuck: compaction does not finish");
      }
    }
  }
}
