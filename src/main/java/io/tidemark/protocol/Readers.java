package io.tidemark.protocol;

import io.tidemark.model.Lsn;
import io.tidemark.model.TransientFault;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Emits the changes of a range. A backlog is read in parts, on several connections at once. */
final class Readers {
  private final Ports ports;
  private final Pacing pacing;
  private final List<Source> extraConnections = new ArrayList<>();

  Readers(Ports ports, Pacing pacing) {
    this.ports = ports;
    this.pacing = pacing;
  }

  /**
   * Reads from the first bound to the last, one part between each two. The caller tests for a gap
   * on {@code source} afterwards. No task is still emitting when this returns or throws.
   */
  Counts read(
      Source source, Source.Selection selection, List<Lsn> bounds, OpenIncrement increment) {
    List<Tasks.Task<Counts>> others = new ArrayList<>();
    try {
      for (int part = 1; part < bounds.size() - 1; part++) {
        Source other = extraConnection(part - 1);
        Lsn from = bounds.get(part);
        Lsn to = bounds.get(part + 1);
        Supplier<Counts> read = () -> readElsewhere(other, selection, from, to, increment);
        others.add(ports.tasks().start(() -> other.session(read)));
      }
      Counts counts =
          source.readChanges(
              selection,
              bounds.get(0),
              bounds.get(1),
              pacing.summed(),
              pacing.timeout(),
              increment);
      return others.stream().map(Tasks.Task::join).reduce(counts, Counts::plus);
    } catch (RuntimeException first) {
      for (Tasks.Task<Counts> other : others) {
        try {
          other.join();
        } catch (RuntimeException later) {
          // The first failure already voids the increment.
        }
      }
      throw first;
    }
  }

  /** Frees the extra connections, which an idle spell could leave dead. */
  void caughtUp() {
    extraConnections.forEach(Source::close);
    extraConnections.clear();
  }

  private Source extraConnection(int index) {
    if (index == extraConnections.size()) {
      extraConnections.add(ports.sources().get());
    }
    return extraConnections.get(index);
  }

  /**
   * Reads a part on an extra connection, with a gap test of its own. An availability group's
   * listener can route that connection to another replica, about which the caller's test says
   * nothing.
   */
  private Counts readElsewhere(
      Source other, Source.Selection selection, Lsn from, Lsn to, OpenIncrement increment) {
    if (to.isAfter(other.capturedMax())) {
      throw new TransientFault("A second connection reached a source replica that is behind " + to);
    }
    Counts counts =
        other.readChanges(selection, from, to, pacing.summed(), pacing.timeout(), increment);
    LowMarks after = LowMarks.after(other, from);
    if (!after.pass(selection.through())
        || !selection.archived().stream().allMatch(part -> part.isWhole(after))) {
      throw new TransientFault("Cleanup passed " + from + " during the read");
    }
    return counts;
  }
}
