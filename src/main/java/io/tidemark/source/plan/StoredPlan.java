package io.tidemark.source.plan;

import io.tidemark.compile.SourceSchema;
import io.tidemark.compile.TableTotals;
import io.tidemark.ir.Expr;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.Identity;
import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.InputDefinition.UsedColumn;
import io.tidemark.model.ValueType;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.sql.Obstacles;
import io.tidemark.sql.Parser;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Session;
import io.tidemark.sql.Syntax;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Makes a stored plan runnable, by binding its inputs' T-SQL to the source as it is now. */
record StoredPlan(FactPlanner planner, FactDefinition stored) {
  /** Empty if the plan can no longer run, or would now compute other values than it did. */
  Optional<PlannedFact> bind() throws SQLException {
    List<TableTotals> trees;
    try {
      trees = stored.inputs().stream().map(this::bind).toList();
    } catch (Refused e) {
      return Optional.empty();
    }
    List<Refused> obstacles = new ArrayList<>();
    List<InputQuery> inputs = planner.resolve(trees, obstacles);
    for (int i = 0; i < inputs.size() && obstacles.isEmpty(); i++) {
      InputDefinition before = stored.inputs().get(i);
      // Formats 1 and 2 have names in lower case, which may now find another column.
      if (!columnNames(before).equals(columnNames(inputs.get(i).definition()))) {
        return Optional.empty();
      }
      inputs.set(i, inputs.get(i).definedAs(spelledAs(before, inputs.get(i).definition())));
    }
    return Optional.of(obstacles)
        .filter(List::isEmpty)
        .map(none -> PlannedFact.of(stored, inputs))
        .filter(planned -> FactPlanner.goesOn(stored, planned));
  }

  private TableTotals bind(InputDefinition input) {
    SourceSchema.Table table = planner.schema().table(input.source());
    Function<String, Expr> bind =
        text -> requireSameMeaning(text, planner.compiler().bind(parse(text, input), table));
    return new TableTotals(
        input.source(),
        input.keys().stream().map(Field::expression).map(bind).toList(),
        input.measures().stream().map(Field::expression).map(bind).toList(),
        input.where().isEmpty() ? List.of() : List.of(bind.apply(input.where())),
        Map.of());
  }

  /**
   * Whoever can write to the warehouse can change a stored plan. So the source is given only what a
   * pipeline file could ask of it, over the columns that the file's query names.
   */
  private Syntax parse(String text, InputDefinition input) {
    Syntax tree = Parser.expression(text);
    boolean named =
        tree.nodes()
            .filter(node -> node.is(Syntax.Kind.NAME))
            .allMatch(
                name ->
                    stored
                        .identity()
                        .columns()
                        .containsKey(Identity.key(input.source(), name.text())));
    if (!named || !Obstacles.inEntry(tree, Session.UNSTATED).isEmpty()) {
      throw new Refused(0, "The stored plan asks for more than its query does.");
    }
    return tree;
  }

  private Expr requireSameMeaning(String text, Expr value) {
    if (stored.revision() == FactDefinition.UNTRANSLATED
        && !SourceDialect.of(planner.sql().dialect()).readsAsTsql(text, value)) {
      throw new Refused(0, "The source may have computed this otherwise than T-SQL does.");
    }
    return value;
  }

  private static List<String> columnNames(InputDefinition input) {
    return input.columns().stream().map(UsedColumn::name).toList();
  }

  /** The input with its stored names and expressions, and today's types. */
  private InputDefinition spelledAs(InputDefinition input, InputDefinition now) {
    BinaryOperator<List<Field>> retyped =
        (before, after) ->
            IntStream.range(0, before.size())
                .mapToObj(i -> retyped(before.get(i), after.get(i).type()))
                .toList();
    return new InputDefinition(
        input.source(),
        input.where(),
        retyped.apply(input.keys(), now.keys()),
        retyped.apply(input.measures(), now.measures()),
        now.columns());
  }

  /**
   * An untranslated expression may be stored with an unbounded type of PostgreSQL. That holds
   * today's values too, so it is kept.
   */
  private Field retyped(Field field, ValueType now) {
    ValueType was = field.type();
    boolean unlimited =
        stored.revision() == FactDefinition.UNTRANSLATED
            && was.size() == 0
            && was.kind() == now.kind()
            && (was.kind() == ValueType.Kind.DECIMAL || was.kind() == ValueType.Kind.TEXT);
    return new Field(field.name(), field.expression(), unlimited ? was : now);
  }
}
