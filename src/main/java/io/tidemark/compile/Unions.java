package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The columns of a {@link Rel.Union}, which have the types that T-SQL gives a UNION ALL. */
final class Unions {
  private Unions() {}

  static Rel.Union of(Rel.Project only) {
    return new Rel.Union(List.of(only));
  }

  /**
   * The union's columns as references. A column that any input has refused is {@link
   * Compilation#REFUSED}.
   */
  static List<Rel.Column> columns(Rel.Union union) {
    List<Rel.Column> columns = new ArrayList<>();
    for (Rel.Column first :
        union.inputs().isEmpty() ? List.<Rel.Column>of() : union.inputs().get(0).columns()) {
      List<Expr> values =
          union.inputs().stream()
              .map(input -> input.columns().get(columns.size()).value())
              .toList();
      SqlType type = Types.common(values.stream().map(Expr::type).toList());
      columns.add(
          first.with(
              values.contains(Compilation.REFUSED)
                  ? Compilation.REFUSED
                  : first.ref().typed(type)));
    }
    return columns;
  }

  /** Its inputs, with each value converted to its column's type. */
  static List<Rel.Project> typed(Compilation compilation, Rel.Union union) {
    List<Rel.Column> columns = columns(union);
    return union.inputs().stream()
        .map(
            input ->
                new Rel.Project(
                    input.input(),
                    IntStream.range(0, columns.size())
                        .mapToObj(
                            i ->
                                input
                                    .columns()
                                    .get(i)
                                    .with(
                                        asType(
                                            compilation,
                                            input.columns().get(i).value(),
                                            columns.get(i).value().type())))
                        .toList(),
                    input.at()))
        .toList();
  }

  static Expr asType(Compilation compilation, Expr value, SqlType type) {
    if (Compilation.isRefused(value)) {
      return value;
    }
    SqlType plain = type.collated(null);
    boolean same = value.type().collated(null).equals(plain) || type.equals(SqlType.UNKNOWN);
    return new Collations(compilation).as(same ? value : Typing.cast(value, plain), type);
  }
}
