package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.model.ValueType;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.sql.Refused;
import io.tidemark.sql.TypeNames;
import io.tidemark.sql.Unsupported;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Replaces names by what they stand for, and types the result. Each use of a table gets a number,
 * which its columns have as their input.
 */
public final class Binder {
  private final SourceTypes types;
  private final List<SourceTable> uses = new ArrayList<>();
  private final Map<Expr, Expr> confirmed = new HashMap<>();

  Binder(SourceTypes types) {
    this.types = types;
  }

  /** Binds an expression over one table. */
  public static Expr over(SourceTable table, Expr parsed, SourceTypes types) {
    Binder binder = new Binder(types);
    return binder.bind(parsed, new Scope(List.of(binder.use(table, table.name().name(), 0))));
  }

  /** A new use of the table, whose number is {@link #uses} before the call. */
  Scope.Entry use(SourceTable table, String alias, int at) {
    uses.add(table);
    return new Scope.Entry(
        alias,
        at,
        table.columns().stream()
            .map(
                column ->
                    new Scope.Column(
                        column.name(),
                        Expr.of(Op.COLUMN, column.name())
                            .typed(typeOf(table, column))
                            .onInput(uses.size() - 1)))
            .toList());
  }

  int uses() {
    return uses.size();
  }

  SourceTable table(int use) {
    return uses.get(use);
  }

  SourceColumn column(Expr column) {
    return table(column.input()).column(column.text()).orElseThrow();
  }

  private SqlType typeOf(SourceTable table, SourceColumn column) {
    String name = column.type();
    if (name.matches("n?(var)?char|(var)?binary")) {
      return new SqlType(
          name, column.isMax() ? 0 : column.maxLength() / (column.isUnicode() ? 2 : 1), 0);
    }
    boolean decimal = name.matches("decimal|numeric");
    // The catalog shows a decimal without a limit, which only PostgreSQL has, as decimal(38,18).
    return decimal && column.precision() == 38 && column.scale() == 18 && !column.masked()
        ? SqlType.of(types.of(table, column))
        : TypeNames.of(
                name,
                decimal
                    ? List.of(column.precision(), column.scale())
                    : name.matches("float|real") ? List.of() : List.of(column.scale()))
            .orElse(SqlType.named(name));
  }

  Expr bind(Expr parsed, Scope scope) {
    if (parsed.is(Op.NAME)) {
      Expr value = scope.resolve(parsed);
      return value.is(Op.COLUMN) ? value.placed(parsed.at()) : value;
    }
    if (parsed.is(Op.AGGREGATE)) {
      throw new Refused(
          parsed.at(),
          "An aggregate belongs in the select list or HAVING of the outermost SELECT, and not"
              + " inside another. Move it there.");
    }
    Expr node = parsed.mapArgs(arg -> bind(arg, scope));
    // A derived table's expression is copied to each use.
    if (node.tooLarge()) {
      throw new Refused(parsed.at(), Unsupported.TOO_LARGE);
    }
    return typed(node, parsed);
  }

  /**
   * A derived table's column can be a constant zero, as in one branch of a UNION ALL. A server that
   * sees it as a divisor fails at once, even under a CASE that spares it.
   */
  private Expr typed(Expr node, Expr parsed) {
    Expr typed = Typing.typed(node);
    boolean dividesByConstantColumn =
        Portable.mayDivideByZero(typed)
            && parsed.arg(1).contains(Op.NAME)
            && !typed.arg(1).contains(Op.COLUMN);
    return confirmed(dividesByConstantColumn ? Portable.finished(typed) : typed);
  }

  /** With the source's word on its type, if it is a value of one table. */
  private Expr confirmed(Expr typed) {
    Set<Integer> inputs = typed.inputs();
    if ((typed.args().isEmpty() && !typed.is(Op.CALL))
        || inputs.size() > 1
        || typed.type().equals(SqlType.CONDITION)) {
      return typed;
    }
    return confirmed
        .computeIfAbsent(
            typed, same -> confirm(typed, table(inputs.stream().findFirst().orElse(0))))
        .placed(typed.at());
  }

  /** Keeps the inferred type where the source agrees, since that says more, as of money. */
  private Expr confirm(Expr typed, SourceTable table) {
    Optional<ValueType> found = types.of(table, typed);
    SqlType inferred = typed.type();
    boolean agrees =
        found.isEmpty()
            || found.equals(inferred.valueType())
            || (inferred.is(Family.MOMENT)
                && found.get().kind() == inferred.valueType().orElseThrow().kind()
                && found.get().scale() <= inferred.scale());
    // A cast's type is part of what it means.
    return agrees || typed.is(Op.CAST) ? typed : typed.typed(SqlType.of(found.get()));
  }
}
