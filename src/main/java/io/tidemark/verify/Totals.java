package io.tidemark.verify;

import io.tidemark.model.Key;
import io.tidemark.model.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * Signed rows, netted per key while they fit in memory. From then on they go to files by hash, so
 * that each file can be netted or joined by itself.
 */
final class Totals implements Consumer<Row> {
  private static final int PART_BITS = 7;
  private static final int PARTS = 1 << PART_BITS;

  /** Each level splits by further bits of the hash, until none are left. */
  private static final int LEVELS = Integer.SIZE / PART_BITS;

  private final Workspace workspace;
  private final ToIntFunction<Key> hash;
  private final int level;
  private Map<Key, Row> netted = new HashMap<>();
  private List<RowFile> parts = List.of();
  private long bytes;
  private long received;

  Totals(Workspace workspace) {
    this(workspace, Key::hashCode);
  }

  /** Rows whose keys have the same {@code hash} stay together. */
  Totals(Workspace workspace, ToIntFunction<Key> hash) {
    this(workspace, hash, 0);
  }

  private Totals(Workspace workspace, ToIntFunction<Key> hash, int level) {
    this.workspace = workspace;
    this.hash = hash;
    this.level = level;
  }

  @Override
  public void accept(Row row) {
    received++;
    add(row);
  }

  /** How many rows it has been given. */
  long received() {
    return received;
  }

  private void add(Row row) {
    if (isSpilled()) {
      int mixed = hash.applyAsInt(row.key()) * 0x9E3779B1;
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

  /** Some rows, which can be read again and again. A key may come more than once. */
  interface Part {
    void forEach(Consumer<Row> consumer);
  }

  /** Hands over both sets in parts, a key's rows in the same pair of parts, and empties them. */
  static void inParts(Totals left, Totals right, BiConsumer<Part, Part> pair) {
    if (left.isSpilled() || right.isSpilled()) {
      left.spill();
      right.spill();
      for (int i = 0; i < PARTS; i++) {
        pair.accept(left.parts.get(i)::forEach, right.parts.get(i)::forEach);
        left.parts.get(i).delete();
        right.parts.get(i).delete();
      }
    } else {
      pair.accept(left.netted.values()::forEach, right.netted.values()::forEach);
    }
    left.clear();
    right.clear();
  }

  /** As {@link #inParts}, with parts that are netted and fit in memory. */
  static void inNettedParts(
      Totals left, Totals right, BiConsumer<Map<Key, Row>, Map<Key, Row>> pair) {
    if (left.isSpilled() || right.isSpilled()) {
      inParts(left, right, (one, other) -> inNettedParts(left.net(one), right.net(other), pair));
    } else {
      pair.accept(left.netted, right.netted);
      left.clear();
      right.clear();
    }
  }

  private Totals net(Part part) {
    Totals finer = new Totals(workspace, hash, level + 1);
    part.forEach(finer);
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
