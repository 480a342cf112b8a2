package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;

/**
 * Lowers UNION, EXCEPT and INTERSECT to a GROUP BY over a UNION ALL. Like them, GROUP BY takes
 * NULLs for equal.
 */
record SetOperations(Compilation compilation, int at) {
  /** The operands have the same number of columns. */
  Rel.Union of(String operator, List<Rel.Union> operands) {
    List<Rel.Column> names = new ArrayList<>(operands.get(0).inputs().get(0).columns());
    int width = names.size();
    boolean counted = !operator.startsWith("UNION");
    Rel.Column side = compilation.newColumn("Side", Typing.number(0).typed(SqlType.INT));
    if (counted) {
      names.add(side);
    }
    List<Rel.Project> inputs = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      for (Rel.Project input : operands.get(i).inputs()) {
        List<Rel.Column> columns = new ArrayList<>(input.columns());
        if (counted) {
          columns.add(side.with(Typing.number(i)));
        }
        inputs.add(new Rel.Project(input.input(), columns, input.at()).as(names));
      }
    }
    Rel.Union all = new Rel.Union(inputs);
    if (operator.equals("UNION ALL")) {
      return all;
    }
    List<Rel.Column> keys = Unions.columns(all).stream().limit(width).map(this::anew).toList();
    List<Rel.Column> counts = new ArrayList<>();
    List<Expr> conditions = new ArrayList<>();
    for (int i = 0; counted && i < operands.size(); i++) {
      Expr own =
          Typing.onlyIf(Typing.of(Op.COMPARE, "=", side.ref(), Typing.number(i)), Typing.number(1));
      counts.add(compilation.newColumn("Rows", Aggregates.countBig(own)));
      String sign = i == 0 || operator.equals("INTERSECT") ? ">" : "=";
      conditions.add(Typing.of(Op.COMPARE, sign, counts.get(i).ref(), Typing.number(0)));
    }
    Rel groups = new Rel.Reduce(all, keys, counts, at);
    return Unions.of(
        new Rel.Project(
            Conditions.filtered(groups, conditions),
            keys.stream()
                .map(key -> anew(Compilation.isRefused(key.value()) ? key : key.passedOn()))
                .toList(),
            at));
  }

  private Rel.Column anew(Rel.Column column) {
    return compilation.newColumn(column.name(), column.value());
  }
}
