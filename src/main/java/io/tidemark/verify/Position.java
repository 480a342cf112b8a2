package io.tidemark.verify;

import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Sql;
import io.tidemark.warehouse.fact.FactTable;
import java.sql.SQLException;

/** Picks the rows of a fact's tables that belong to the position that is compared. */
public interface Position {
  Position ALL_ROWS =
      new Position() {
        @Override
        public Condition narrow(FactTable table, Condition rows) {
          return rows;
        }

        @Override
        public void confirm(Sql warehouse) {}
      };

  Condition narrow(FactTable table, Condition rows);

  /** Fails if those rows have been moved while they were read. */
  void confirm(Sql warehouse) throws SQLException;
}
