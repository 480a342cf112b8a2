package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Node;
import io.tidemark.ir.Node.Branch;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Select;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Compiles a query to a {@link Node}: {@link Flattener} makes joins of source tables, {@link
 * Aggregation} finds the fact's columns and its views, and {@link Pushdown} gives each table's
 * share to the source.
 *
 * <p>Warehouses store the result. If a query comes to compile differently, its fact needs a resync.
 */
public final class QueryCompiler {
  /** Each can take several columns of a table, of which SQL Server allows 1,024. */
  public static final int MAX_COLUMNS = 200;

  /** The most uses of tables in a query, counting each once for every branch that has it. */
  public static final int MAX_TABLES = 24;

  private QueryCompiler() {}

  /** The plan's inputs are numbered as in {@code inputs}. */
  public record Compiled(List<PushedInput> inputs, Node plan) {}

  /** Takes every table that the query names. Throws {@link Refused}. */
  public static Compiled compile(
      List<Select> union,
      Map<TableName, SourceTable> tables,
      SourceTypes types,
      Dialect warehouse) {
    Binder binder = new Binder(types);
    Set<String> takenNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    takenNames.add("AuditID");
    FactColumns dimensions = new FactColumns("k", takenNames, warehouse);
    FactColumns measures = new FactColumns("m", takenNames, warehouse);
    List<String> names = names(union.get(0));
    List<JoinBlock> joins = new ArrayList<>();
    List<Node.Part> selects = new ArrayList<>();
    for (Select select : union) {
      requireListed(select);
      Flattener.requireSameWidth(names.size(), select.items().size(), select);
      List<Flattener.Rows> branches = new Flattener(binder, tables).rowsOf(select);
      Aggregation aggregation =
          new Aggregation(
              binder,
              branches.stream().map(Flattener.Rows::scope).toList(),
              joins.size(),
              dimensions,
              measures);
      selects.add(aggregation.split(select, names, union.size() == 1 ? 0 : selects.size() + 1));
      branches.forEach(rows -> joins.add(rows.join()));
      Flattener.requireFew(joins, select.at());
    }

    List<PushedInput> inputs = new ArrayList<>();
    List<Branch> branches = new ArrayList<>();
    for (int i = 0; i < joins.size(); i++) {
      branches.add(
          new Pushdown(binder, warehouse, joins.get(i), inputs)
              .split(
                  dimensions.valuesIn(i, Typing::nullOf),
                  measures.valuesIn(i, type -> Typing.cast(Typing.number(0), type))));
    }
    return new Compiled(
        inputs,
        new Node(
            dimensions.fields(type -> type.summable() ? type : warehouse.storable(type)),
            measures.fields(type -> type),
            branches,
            view(names, selects, union)));
  }

  private static List<String> names(Select select) {
    requireListed(select);
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    select
        .values()
        .forEach(
            item -> {
              if (item.name().isEmpty() || !seen.add(item.name())) {
                throw new Refused(
                    item.value().at(), "This column needs a name of its own. Add one with AS.");
              }
            });
    return select.values().map(Select.Value::name).toList();
  }

  private static void requireListed(Select select) {
    if (select.values().count() < select.items().size()) {
      throw new Refused(
          select.at(),
          "The outermost SELECT cannot have *, because a new column of the source would change the"
              + " fact. List the columns.");
    }
    if (select.items().size() > MAX_COLUMNS) {
      throw new Refused(
          select.at(),
          "A query has at most " + MAX_COLUMNS + " columns. Split it into several facts.");
    }
  }

  /** Each column gets the type that T-SQL gives the UNION ALL. */
  private static Node.Finish view(List<String> names, List<Node.Part> selects, List<Select> union) {
    List<SqlType> types =
        IntStream.range(0, names.size())
            .mapToObj(
                i ->
                    Types.common(
                        selects.stream().map(select -> select.values().get(i).type()).toList()))
            .toList();
    List<Node.Part> typed = new ArrayList<>();
    for (Node.Part select : selects) {
      int at = union.get(typed.size()).at();
      typed.add(
          new Node.Part(
              IntStream.range(0, types.size())
                  .mapToObj(i -> inUnion(select.values().get(i), types.get(i), names.get(i), at))
                  .toList(),
              select.where(),
              select.groupBy(),
              select.having()));
    }
    return new Node.Finish(
        IntStream.range(0, names.size())
            .mapToObj(i -> new Field(names.get(i), "", types.get(i).valueType().orElseThrow()))
            .toList(),
        typed);
  }

  private static Expr inUnion(Expr value, SqlType type, String name, int at) {
    if (value.type().equals(type) || (value.type().is(Family.TEXT) && type.is(Family.TEXT))) {
      return value;
    }
    Expr cast = Portable.spelledOut(Typing.cast(value, type));
    if (Portable.obstacle(cast).isPresent()) {
      throw new Refused(
          at,
          "%s is %s in this SELECT, and %s in the UNION ALL. Cast it to one type in each."
              .formatted(name, value.type(), type));
    }
    return cast;
  }
}
