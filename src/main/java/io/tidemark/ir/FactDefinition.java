package io.tidemark.ir;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.model.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a fact table holds. The warehouse stores this as JSON.
 *
 * @param inputs each use of a source table
 * @param query null for {@code from} and {@code join}, whose plan follows from their inputs
 */
public record FactDefinition(
    TableName table,
    List<InputDefinition> inputs,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Node query) {
  public Node plan() {
    return query == null ? Node.ofStar(inputs) : query;
  }

  public List<Field> dimensions() {
    return plan().dimensions();
  }

  public List<Field> measures() {
    return plan().measures();
  }

  public List<Field> fields() {
    return Stream.concat(dimensions().stream(), measures().stream()).toList();
  }

  /** The columns of a query, or none. */
  public List<Field> queryColumns() {
    return query == null || query.view() == null ? List.of() : query.view().columns();
  }

  /** The dimensions by which every row of the fact's views is grouped. */
  public List<Field> groupingDimensions() {
    Node.Finish view = plan().view();
    return IntStream.range(0, dimensions().size())
        .filter(
            i ->
                view == null
                    || view.selects().stream()
                        .allMatch(
                            select ->
                                select.groupBy().stream()
                                    .anyMatch(key -> key.text().equals("k" + i))))
        .mapToObj(dimensions()::get)
        .toList();
  }

  /** For each branch, the table and the expression that a dimension comes from, if it is of one. */
  public Set<String> originsOf(int dimension) {
    Set<String> origins = new TreeSet<>();
    for (Node.Branch branch : plan().branches()) {
      Expr value = branch.joins() ? branch.dimensions().get(dimension) : null;
      if (value != null && !value.is(Expr.Op.STORED)) {
        origins.add(table + " " + dimension);
        continue;
      }
      InputDefinition input =
          inputs.get(value == null ? branch.join().inputs().get(0) : value.input());
      Field key =
          input.keys().get(value == null ? dimension : Integer.parseInt(value.text().substring(1)));
      origins.add((input.source() + " " + key.expression()).toLowerCase(Locale.ROOT));
    }
    return origins;
  }

  /** With other names for its columns. */
  public FactDefinition renamed(UnaryOperator<String> name) {
    UnaryOperator<List<Field>> all =
        fields ->
            fields.stream()
                .map(field -> new Field(name.apply(field.name()), field.expression(), field.type()))
                .toList();
    if (query != null) {
      // Its inputs' entries are named after the source's columns.
      Node.Finish view = requireNonNull(query.view());
      return new FactDefinition(
          table,
          inputs,
          new Node(
              all.apply(query.dimensions()),
              all.apply(query.measures()),
              query.branches(),
              new Node.Finish(all.apply(view.columns()), view.selects())));
    }
    return new FactDefinition(
        table,
        inputs.stream()
            .map(
                input ->
                    new InputDefinition(
                        input.source(),
                        input.where(),
                        input.joinKeys(),
                        all.apply(input.dimensions()),
                        all.apply(input.measures()),
                        input.columns()))
            .toList(),
        null);
  }

  /** The columns of its views. */
  public List<Field> shownColumns() {
    return query == null ? fields() : queryColumns();
  }

  public boolean joins() {
    return !plan().joiningBranches().isEmpty();
  }
}
