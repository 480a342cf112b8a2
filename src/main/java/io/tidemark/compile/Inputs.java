package io.tidemark.compile;

import static java.util.Objects.requireNonNull;

import io.tidemark.ir.Layer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers what the branches of a plan read: the source's tables, and the outputs of its layers. */
final class Inputs {
  private final Compilation compilation;
  private final List<TableTotals> ofSource = new ArrayList<>();
  private final Map<Integer, TableTotals> all = new HashMap<>();
  private final Map<Integer, Integer> uses = new HashMap<>();
  private int nextTable = Layer.FIRST_TABLE;

  Inputs(Compilation compilation) {
    this.compilation = compilation;
  }

  /** Adds an input for a use of a table, and returns its number. Branches do not share inputs. */
  int add(int use, int at) {
    if (all.size() == Compiler.MAX_INPUTS) {
      throw Compiler.tooManyInputs(at);
    }
    TableTotals totals = new TableTotals(compilation.uses.get(use).name());
    int number = compilation.isDerived(use) ? newTable() : ofSource.size();
    if (!compilation.isDerived(use)) {
      ofSource.add(totals);
    }
    all.put(number, totals);
    uses.put(number, use);
    return number;
  }

  /** Takes the next number for a hidden table that a layer fills. */
  int newTable() {
    return nextTable++;
  }

  /** What a branch asks of an input. */
  TableTotals get(int number) {
    return requireNonNull(all.get(number));
  }

  Compilation.Derived derived(int number) {
    return requireNonNull(compilation.derived.get(uses.get(number)));
  }

  List<TableTotals> ofSource() {
    return ofSource;
  }
}
