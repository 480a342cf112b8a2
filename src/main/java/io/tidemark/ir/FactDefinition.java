package io.tidemark.ir;

import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.sql.Canonical;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a fact table holds, and the plan that fills it. {@link StoredForm} is how it is stored.
 *
 * @param revision the revision of the rules by which its values are computed. Rows of two revisions
 *     cannot be added up, so a release can force a rebuild by raising it.
 * @param inputs each use of a source table
 */
public record FactDefinition(
    TableName table, Identity identity, int revision, List<InputDefinition> inputs, Node plan) {
  /** The source was given the expressions as they were typed, even if it does not speak T-SQL. */
  public static final int UNTRANSLATED = 1;

  /** Every expression has T-SQL's meaning. */
  public static final int TRANSLATED = 2;

  /**
   * Sets the inputs. If there is no finish, a column that comes straight from an input takes that
   * input's expression and type.
   */
  public FactDefinition withInputs(List<InputDefinition> others) {
    Node columns =
        plan.finish() != null
            ? plan
            : plan.mapFields(
                field ->
                    plan.origin(field)
                        .map(
                            from -> others.get(from.input()).field(from.text()).named(field.name()))
                        .orElse(field));
    return new FactDefinition(table, identity, revision, others, columns);
  }

  public FactDefinition withPlan(Node other) {
    return new FactDefinition(table, identity, revision, inputs, other);
  }

  public FactDefinition identifiedAs(Identity other) {
    return new FactDefinition(table, other, revision, inputs, plan);
  }

  /**
   * An input's expression in a form for comparing, with the formulas of computed columns written
   * out.
   */
  public String canonical(InputDefinition input, String expression) {
    return Canonical.of(expression, column -> identity.formula(input.source(), column));
  }

  public List<Field> dimensions() {
    return plan().dimensions();
  }

  public List<Field> measures() {
    return plan().measures();
  }

  public List<Field> fields() {
    return plan.fields();
  }

  /** The columns of its finish, or none. */
  public List<Field> finishColumns() {
    return plan.finish() == null ? List.of() : plan.finish().columns();
  }

  /** The dimensions by which every row of the fact's views is grouped. */
  public List<Field> groupingDimensions() {
    Node.Finish finish = plan().finish();
    return IntStream.range(0, dimensions().size())
        .filter(
            i ->
                finish == null
                    || finish.parts().stream().allMatch(select -> isOnePerGroup(select, "k" + i)))
        .mapToObj(dimensions()::get)
        .toList();
  }

  private static boolean isOnePerGroup(Node.Part select, String dimension) {
    Stream<Expr> picked =
        select.values().stream().filter(Expr::picksAny).map(value -> value.arg(0));
    return Stream.concat(select.groupBy().stream(), picked)
        .anyMatch(key -> key.text().equals(dimension));
  }

  /** With other names for its columns. */
  public FactDefinition renamed(UnaryOperator<String> name) {
    UnaryOperator<Field> rename = field -> field.named(name.apply(field.name()));
    // Only the entries that are columns of the fact. The others are named after the source's
    // columns.
    UnaryOperator<List<Field>> ofFact =
        entries ->
            entries.stream()
                .map(each -> fields().contains(each) ? rename.apply(each) : each)
                .toList();
    List<InputDefinition> renamed =
        inputs.stream()
            .map(
                input ->
                    new InputDefinition(
                        input.source(),
                        input.where(),
                        ofFact.apply(input.keys()),
                        ofFact.apply(input.measures()),
                        input.columns()))
            .toList();
    return new FactDefinition(table, identity, revision, renamed, plan.mapFields(rename));
  }

  /** A definition that only describes a table with these columns, and has no plan to fill it. */
  public FactDefinition withColumns(List<Field> dimensions, List<Field> measures) {
    return withPlan(new Node(dimensions, measures, List.of(), null, null));
  }

  /**
   * For a fact with a key: the columns as its history table has them. A binary is a binary there,
   * and not hexadecimal digits.
   */
  public FactDefinition asRows() {
    List<Field> columns = new ArrayList<>(dimensions());
    for (int i = 0; i < columns.size(); i++) {
      if (shownColumns().get(i).type().equals(ValueType.BINARY)) {
        columns.set(i, shownColumns().get(i));
      }
    }
    return withPlan(plan.withFields(columns, List.of()));
  }

  /** The columns of its views. */
  public List<Field> shownColumns() {
    return plan.shownColumns();
  }

  /** The keys of an input, whether the source fills it or a layer. */
  public List<Field> keysOf(int input) {
    return !Layer.fills(input)
        ? inputs.get(input).keys()
        : plan.layerOf(input).outputs().stream()
            .filter(output -> output.input() == input)
            .findFirst()
            .orElseThrow()
            .finish()
            .columns();
  }

  public boolean joins() {
    return !plan().joiningBranches().isEmpty();
  }
}
