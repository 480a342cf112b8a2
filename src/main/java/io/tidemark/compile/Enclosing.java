package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Rel;
import io.tidemark.sql.Syntax;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The query around a subquery. Each value that the subquery takes from it becomes a parameter. */
final class Enclosing {
  private final Compilation compilation;
  private final Scope scope;
  private final @Nullable Enclosing outer;
  private final List<Rel.Column> parameters = new ArrayList<>();

  Enclosing(Compilation compilation, Scope scope, @Nullable Enclosing outer) {
    this.compilation = compilation;
    this.scope = scope;
    this.outer = outer;
  }

  boolean claims(Syntax name) {
    return scope.claims(name) || (outer != null && outer.claims(name));
  }

  Expr resolve(Syntax name) {
    return pass(
        scope.claims(name) || outer == null ? scope.resolve(name) : outer.resolve(name),
        name.text());
  }

  /** Passes a value of the outermost query down through every subquery around this one. */
  Expr passDown(Expr value, String name) {
    return pass(outer == null ? value : outer.passDown(value, name), name);
  }

  /** Makes the value a parameter, and returns the reference to it that the subquery uses. */
  Expr pass(Expr value, String name) {
    if (Compilation.isRefused(value)) {
      return value;
    }
    if (parameters.stream().noneMatch(each -> each.value().equals(value))) {
      parameters.add(compilation.newColumn(name, value));
    }
    return parameters.stream()
        .filter(each -> each.value().equals(value))
        .findFirst()
        .orElseThrow()
        .ref()
        .placed(value.at());
  }

  boolean isParameter(Expr node) {
    return parameters.stream().anyMatch(each -> each.isReadBy(node));
  }

  List<Rel.Column> parameters() {
    return List.copyOf(parameters);
  }
}
