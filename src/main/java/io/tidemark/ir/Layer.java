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
 * @param node how its totals are filled. It has no finish, since each output has its own.
 * @param partition the keys by which its totals are finished. A change alters only rows with the
 *     same values of these.
 * @param numbers if not 0, the layer is a constant table of the numbers from 1 to this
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

  /** The numbers of its own hidden tables, starting with that of its totals. */
  public List<Integer> tables() {
    return Stream.concat(Stream.of(totals), outputs.stream().map(Output::input)).toList();
  }

  /**
   * A form for comparing layers across facts: without names, and with inputs numbered as {@link
   * #reads} lists them. Two such equal layers compute the same from the same inputs.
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

  /** Whether a partition can have many rows of totals, as one for each value under a MAX. */
  public boolean splitsPartitions() {
    return numbers == 0 && node.dimensions().size() > partition.size();
  }

  /** Whether its result has a number of rows that does not grow with the source. */
  public boolean staysSmall() {
    Node.Part first = outputs.get(0).finish().parts().get(0);
    return numbers > 0 || (first.groupBy().isEmpty() && first.copies() == null);
  }
}
