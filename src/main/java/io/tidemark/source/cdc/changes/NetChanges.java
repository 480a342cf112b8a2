package io.tidemark.source.cdc.changes;

import io.tidemark.source.cdc.changes.Change.Operation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Folds each row's changes, which must arrive together and in order, into their net effect. */
final class NetChanges implements ChangeDecoder.Handler {
  private final List<String> columns;
  private final Consumer<Change> out;
  private final Set<String> changed = new HashSet<>();
  private long row;
  private @Nullable Change first;
  private @Nullable Change last;

  NetChanges(List<String> columns, Consumer<Change> out) {
    this.columns = columns;
    this.out = out;
  }

  @Override
  public void accept(Change change, long ofRow) {
    if (first == null || ofRow != row) {
      finish();
      row = ofRow;
      first = change;
      changed.clear();
    }
    last = change;
    changed.addAll(change.changed());
  }

  /** Hands over the row in hand, unless it both came and went. */
  void finish() {
    if (first == null || last == null) {
      return;
    }
    boolean existed = first.operation() != Operation.INSERT;
    if (last.operation() != Operation.DELETE) {
      out.accept(
          new Change(
              last.lsn(),
              last.ordinal(),
              last.localTime(),
              existed ? Operation.UPDATE : Operation.INSERT,
              last.key(),
              first.before(),
              last.after(),
              columns.stream().filter(changed::contains).distinct().toList(),
              last.author()));
    } else if (existed) {
      out.accept(last);
    }
  }
}
