package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.sql.Refused;
import io.tidemark.tsql.Typing;

/** Binds GETDATE() and its kin to the time at which a fact is read. */
record ReadingTime(Compilation compilation) {
  private static final String UTC = "UTC";

  Expr of(String function, int at) {
    Expr now =
        Expr.of(Op.NOW, function.contains(UTC) ? UTC : zone(at))
            .typed(new SqlType("datetime2", 0, 3))
            .placed(at);
    return Typing.cast(
        now, function.startsWith("SYS") ? new SqlType("datetime2", 0, 7) : SqlType.DATETIME);
  }

  private String zone(int at) {
    String stated = compilation.session.zone();
    String zone =
        stated != null
            ? stated
            : compilation
                .source
                .timeZone()
                .map(name -> name.replaceFirst("^Etc/UTC$", UTC))
                .orElse("");
    if (!compilation.warehouse.knowsZone(zone)) {
      throw new Refused(
          at,
          "The views need the source's time zone, by a name that the warehouse has. State it in the"
              + " pipeline file: like `time-zone: Europe/Berlin` for PostgreSQL, and like"
              + " `time-zone: W. Europe Standard Time` for SQL Server.");
    }
    if (stated != null && !compilation.source.mayBeIn(zone)) {
      throw new Refused(
          at,
          "The source's clock is not in the zone %s. Correct `time-zone`. With sources in several zones, use GETUTCDATE()."
              .formatted(zone));
    }
    return zone;
  }

  static boolean isIn(Expr expr) {
    return expr.contains(Op.NOW);
  }

  static boolean isIn(Rel rel) {
    return rel.nodes().anyMatch(node -> node.is(Op.NOW));
  }

  /** Refuses the clock in rows that a publish computes. */
  static void requireNotIn(Rel rel) {
    rel.nodes()
        .filter(node -> node.is(Op.NOW))
        .findFirst()
        .ifPresent(
            now -> {
              throw new Compilation.Fatal(
                  now.at(),
                  "The clock moves while no row changes, so only a fact's views can read it. They"
                      + " cannot do so here: in an outer join's ON, in a UNION, or in totals or"
                      + " windows that are joined to other rows. Select the date here, and compare"
                      + " it with the clock in the outermost SELECT.");
            });
  }
}
