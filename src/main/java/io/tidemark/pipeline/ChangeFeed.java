package io.tidemark.pipeline;

import io.tidemark.cdc.CaptureInstance;
import io.tidemark.cdc.FailingExpression;
import io.tidemark.cdc.GapTest;
import io.tidemark.cdc.InputQuery;
import io.tidemark.cdc.InputQuery.Counts;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.Row;
import java.sql.SQLException;
import java.util.function.Consumer;

/** Turns the changes of one capture instance into rows for one staging table. */
interface ChangeFeed {
  int input();

  /** Hands over the rows for the changes in {@code (from, to]}, summed only if that is allowed. */
  Counts read(Sql sql, Lsn from, Lsn to, boolean summed, Consumer<Row> out) throws SQLException;

  /** Whether the instance still has all that was read after the test's position. */
  boolean passes(GapTest gap);

  /** The feed of a fact's input. */
  record OfFact(PlannedInput planned, CaptureInstance instance) implements ChangeFeed {
    @Override
    public int input() {
      return planned.input();
    }

    @Override
    public Counts read(Sql sql, Lsn from, Lsn to, boolean summed, Consumer<Row> out)
        throws SQLException {
      InputQuery query = planned.query();
      try {
        return query.read(
            sql, query.changes(sql.dialect(), instance, from, to), summed, out, rows -> {});
      } catch (SQLException e) {
        if (!Database.isValueError(e)) {
          throw e;
        }
        throw new FailingExpression(sql, query, instance)
            .inChanges(
                from,
                to,
                Database.isOverflow(e) ? ErrorCode.VALUE_OVERFLOW : ErrorCode.DATABASE_ERROR)
            .orElseThrow(() -> e);
      }
    }

    @Override
    public boolean passes(GapTest gap) {
      return gap.passes(instance);
    }
  }
}
