package io.tidemark.check;

import io.tidemark.delta.Lookups;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Layer;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.Findings;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Warns of each step whose cost can follow the size of a table, and not that of a change. */
record CostCheck(Findings findings, FactDefinition fact, Dialect warehouse) {
  void run() {
    fact.plan().allJoins().forEach(branch -> scans(branch.join()));
    for (Layer layer : fact.plan().layers()) {
      if (fact.plan().hasPartitionOfAll(layer)) {
        findings.warning(
            "%s: %s has a window, a TOP, or a MIN, MAX or DISTINCT over all its rows, so each change reads them all again. If they are many, partition or group it, or move it to the outermost SELECT."
                .formatted(fact.table(), name(layer.totals())));
      }
    }
  }

  /** One warning for each pair of tables, of which either may scan the other. */
  private void scans(JoinBlock join) {
    Set<Set<Integer>> pairs = new HashSet<>();
    Lookups lookups = new Lookups(warehouse, join, fact::keysOf);
    for (int changed : join.inputs()) {
      for (Lookups.Step scan :
          fact.plan().isConstant(changed) ? List.<Lookups.Step>of() : lookups.scans(changed)) {
        String warning =
            scan.known().isEmpty()
                ? "%s: no equality of two columns joins %s to %s, so a change to one scans all that"
                    + " is kept of the other. If both are large, add one."
                : "%s: the text that joins %s to %s is too long for an index, so a change to one"
                    + " scans all that is kept of the other. If both are large, join on a shorter"
                    + " key.";
        if (!fact.plan().isSmall(scan.input()) && pairs.add(Set.of(scan.input(), scan.from()))) {
          findings.warning(warning.formatted(fact.table(), name(scan.input()), name(scan.from())));
        }
      }
    }
  }

  private String name(int input) {
    return Layer.fills(input)
        ? fact.plan().nameOfLayer(input) + " in `tidemark explain`"
        : fact.inputs().get(input).source().toString();
  }
}
