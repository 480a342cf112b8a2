package io.tidemark.compile;

import io.tidemark.compile.SourceSchema.Column;
import io.tidemark.compile.SourceSchema.Table;
import io.tidemark.ir.Expr;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Session;
import io.tidemark.tsql.SqlWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What the passes over one query share: the tables that it uses, and the obstacles found so far.
 *
 * <p>A pass that meets an obstacle notes it and goes on, so that one run lists them all. A refused
 * expression becomes {@link #REFUSED}, and so does each that contains it, with no further message.
 */
final class Compilation {
  static final Expr REFUSED = Expr.of(Expr.Op.NULL, "refused");

  final SourceSchema source;
  final WarehouseLimits warehouse;
  final Session session;
  final Typer typer = new Typer(this);

  /** The table of each {@link io.tidemark.ir.Rel.Get}, by its number. */
  final List<Table> uses = new ArrayList<>();

  final List<Refused> obstacles = new ArrayList<>();

  Compilation(SourceSchema source, WarehouseLimits warehouse, Session session) {
    this.session = session;
    this.source = source;
    this.warehouse = warehouse;
  }

  Column column(Expr column) {
    return uses.get(column.input()).columns().stream()
        .filter(each -> each.name().equals(column.text()))
        .findFirst()
        .orElseThrow();
  }

  SqlWriter warehouseWriter() {
    return warehouse.writer(SqlWriter::stored);
  }

  void refuse(int at, String message) {
    obstacles.add(new Refused(at, message));
  }

  boolean isRefusedAt(int at) {
    return obstacles.stream().anyMatch(obstacle -> obstacle.at() == at);
  }

  /** Empty if the step has met an obstacle. One that must end the compilation passes through. */
  <T> Optional<T> attempt(Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (TooLarge e) {
      throw e;
    } catch (Refused e) {
      obstacles.add(e);
      return Optional.empty();
    }
  }

  Expr orRefused(Supplier<Expr> step) {
    return attempt(step).orElse(REFUSED);
  }

  static boolean isRefused(Expr expr) {
    return expr.equals(REFUSED);
  }

  /** Going on after this would take too long. */
  static final class TooLarge extends Refused {
    private static final long serialVersionUID = 1L;

    TooLarge(int at, String message) {
      super(at, message);
    }
  }
}
