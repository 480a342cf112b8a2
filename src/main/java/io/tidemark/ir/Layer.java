package io.tidemark.ir;

import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/**
 * A part of a query that is not linear, such as a subquery that aggregates. It has totals like a
 * fact's, and finishes them during the publish. Whatever reads it sees only a hidden table and its
 * change. The warehouse stores this as JSON.
 *
 * @param totals the number of the hidden table that has its totals
 * @param node has no finish, since each output has one
 * @param partition the keys of the totals within which a change can alter other rows of an output
 * @param numbers unless 0, its totals are the numbers up to this, and it has no branches
 */
public record Layer(
    int totals, Node node, List<Expr> partition, int numbers, List<Output> outputs) {
  /** The hidden tables of layers are numbered from here, and a fact's inputs from 0. */
  public static final int FIRST_TABLE = 1000;

  /**
   * Rows that another node joins. The first output is the layer's result. Any further one has the
   * rows on which SQL Server would fail, and goes straight to the fact.
   *
   * @param input the number of their hidden table, whose keys are the finish's columns
   */
  public record Output(int input, Node.Finish finish) {}

  public static boolean fills(int input) {
    return input >= FIRST_TABLE;
  }

  /** The numbers of the hidden tables that it reads. */
  public List<Integer> reads() {
    return node.branches().stream().flatMap(branch -> branch.join().inputs().stream()).toList();
  }

  /** The numbers of its own: first that of its totals. */
  public List<Integer> tables() {
    return Stream.concat(Stream.of(totals), outputs.stream().map(Output::input)).toList();
  }

  /**
   * Without its names, and with its inputs numbered as {@link #reads} lists them. Layers that are
   * then equal make the same rows of the same tables.
   */
  public Layer anonymous() {
    List<Integer> inputs = reads();
    IntUnaryOperator place = inputs::indexOf;
    List<Node.Branch> branches =
        node.branches().stream()
            .map(
                branch ->
                    new Node.Branch(
                        branch.join().renumbered(place),
                        branch.dimensions().stream().map(key -> key.renumbered(place)).toList(),
                        branch.measures().stream()
                            .map(
                                sum ->
                                    new Node.Measure(
                                        sum.value().renumbered(place),
                                        place.applyAsInt(sum.summedIn())))
                            .toList()))
            .toList();
    return new Layer(
        0,
        new Node(unnamed(node.dimensions()), unnamed(node.measures()), branches, null, null),
        partition,
        numbers,
        outputs.stream()
            .map(Output::finish)
            .map(
                own ->
                    new Output(
                        0,
                        new Node.Finish(
                            unnamed(own.columns()), own.parts(), own.steps(), own.refusals())))
            .toList());
  }

  private static List<InputDefinition.Field> unnamed(List<InputDefinition.Field> fields) {
    return fields.stream().map(field -> new InputDefinition.Field("", "", field.type())).toList();
  }

  /** Whether any change has all of its totals read again, and not just one row of them. */
  public boolean hasOnePartition() {
    return numbers == 0 && partition.isEmpty() && !node.dimensions().isEmpty();
  }

  /** Whether its result has a number of rows that does not grow with the source. */
  public boolean staysSmall() {
    Node.Part first = outputs.get(0).finish().parts().get(0);
    return numbers > 0 || (first.groupBy().isEmpty() && first.copies() == null);
  }
}
