package io.tidemark.source.cdc;

import io.tidemark.jdbc.Faults;
import io.tidemark.jdbc.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** For views that monitoring can do without, and that need more rights than reading changes. */
final class IfAllowed {
  private static final Logger LOG = LoggerFactory.getLogger(IfAllowed.class);

  private IfAllowed() {}

  /** Empty if the server refuses the query. Not for use inside a transaction. */
  static <T> Optional<List<T>> list(
      Sql sql, String query, Sql.Mapper<T> mapper, Object... parameters) throws SQLException {
    try {
      return Optional.of(sql.list(query, mapper, parameters));
    } catch (SQLException e) {
      Faults.throwIfTransient(e);
      LOG.debug("The source refuses {}", query, e);
      return Optional.empty();
    }
  }
}
