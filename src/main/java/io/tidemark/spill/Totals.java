package io.tidemark.spill;

import io.tidemark.model.Key;
import io.tidemark.model.Row;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Signed rows, netted per key while they fit in memory. From then on they go to files by hash, so
 * that each file can be netted by itself.
 */
public final class Totals implements Consumer<Row> {
  private static final int PART_BITS = 7;
  private static final int PARTS = 1 << PART_BITS;

  /** Each level splits by further bits of the hash, until none are left. */
  private static final int LEVELS = Integer.SIZE / PART_BITS;

  private final Workspace workspace;

  private final int level;
  private Map<Key, Row> netted = new HashMap<>();
  private List<RowFile> parts = List.of();
  private long bytes;
  private long received;

  public Totals(Workspace workspace) {
    this(workspace, 0);
  }

  private Totals(Workspace workspace, int level) {
    this.workspace = workspace;

    this.level = level;
  }

  @Override
  public void accept(Row row) {
    received++;
    add(row);
  }

  /** How many rows it has been given. */
  public long received() {
    return received;
  }

  private void add(Row row) {
    if (isSpilled()) {
      int mixed = row.key().hashCode() * 0x9E3779B1;
      parts.get((mixed << (level * PART_BITS)) >>> (Integer.SIZE - PART_BITS)).add(row);
      return;
    }
    int keys = netted.size();
    netted.merge(row.key(), row, Row::plus);
    if (netted.size() > keys) {
      bytes += Workspace.bytesOf(row);
      if (!workspace.holds(bytes) && level < LEVELS) {
        spill();
      }
    }
  }

  /** Hands over its netted rows in parts that fit in memory, and empties itself. */
  public void drain(Consumer<Collection<Row>> part) {
    inNettedParts(this, new Totals(workspace, level), (rows, none) -> part.accept(rows.values()));
  }

  /** The same for two sets, with a key's rows in the same pair of parts. */
  public static void inNettedParts(
      Totals left, Totals right, BiConsumer<Map<Key, Row>, Map<Key, Row>> pair) {
    if (left.isSpilled() || right.isSpilled()) {
      left.spill();
      right.spill();
      for (int i = 0; i < PARTS; i++) {
        inNettedParts(left.net(i), right.net(i), pair);
      }
    } else {
      pair.accept(left.netted, right.netted);
    }
    left.clear();
    right.clear();
  }

  private Totals net(int part) {
    Totals finer = new Totals(workspace, level + 1);
    parts.get(part).forEach(finer);
    parts.get(part).delete();
    return finer;
  }

  private boolean isSpilled() {
    return !parts.isEmpty();
  }

  private void spill() {
    if (!isSpilled()) {
      Map<Key, Row> held = netted;
      clear();
      parts = Stream.generate(workspace::newFile).limit(PARTS).toList();
      held.values().forEach(this::add);
    }
  }

  private void clear() {
    netted = new HashMap<>();
    parts = List.of();
    bytes = 0;
  }
}
