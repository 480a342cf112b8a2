package io.tidemark.warehouse.install;

import io.tidemark.delta.Index;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Layer;
import io.tidemark.jdbc.Dialect;
import io.tidemark.warehouse.state.StagingTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that decides the rows and the indexes of an input's hidden table, or of a layer's
 * tables. Facts for which this is equal share those tables.
 *
 * @param input null for a layer
 * @param layer null for an input
 * @param reads the ids of the tables that a layer is made from
 * @param tables one for an input, and several for a layer
 */
record TableContents(
    int revision,
    @Nullable InputDefinition input,
    @Nullable Layer layer,
    List<Integer> reads,
    List<Table> tables) {

  /**
   * {@code optional} counts too, since a publish writes an outer join's optional side differently.
   */
  record Table(StagingTable.Layout layout, List<Index> indexes, boolean optional) {}

  /**
   * The table numbers of each unit, which is an input or a layer and is shared only as a whole.
   * Each unit comes after those that it reads.
   */
  static List<List<Integer>> unitsOf(FactDefinition fact) {
    return Stream.concat(
            IntStream.range(0, fact.inputs().size()).mapToObj(List::of),
            fact.plan().layers().stream().map(Layer::tables))
        .toList();
  }

  /**
   * Whether the fact may share hidden tables. A UNION ALL that can be closed may not, since what
   * counts as a purge in one of its branches depends on the others.
   */
  static boolean canBeShared(FactDefinition fact) {
    return fact.joins() && (fact.plan().branches().size() == 1 || !fact.plan().hasOneLevel());
  }

  /**
   * The contents of one of {@link #unitsOf}. {@code layouts} and {@code ids} take a table's number.
   */
  static TableContents of(
      Dialect dialect,
      FactDefinition fact,
      List<Integer> unit,
      IntFunction<StagingTable.Layout> layouts,
      IntUnaryOperator ids) {
    List<Table> tables = new ArrayList<>();
    for (int number : unit) {
      Optional<JoinBlock> join = fact.plan().joinOf(number);
      tables.add(
          new Table(
              layouts.apply(number),
              join.map(own -> Index.of(dialect, own, number, fact.keysOf(number)))
                  .orElse(List.of()),
              join.filter(own -> !own.required().contains(number)).isPresent()));
    }
    int first = unit.get(0);
    if (!Layer.fills(first)) {
      return new TableContents(
          fact.revision(), fact.inputs().get(first).anonymous(), null, List.of(), tables);
    }
    Layer layer = fact.plan().layerOf(first);
    List<Integer> reads = layer.reads().stream().map(ids::applyAsInt).toList();
    return new TableContents(fact.revision(), null, layer.anonymous(), reads, tables);
  }
}
