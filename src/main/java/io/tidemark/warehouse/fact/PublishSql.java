package io.tidemark.warehouse.fact;

import io.tidemark.jdbc.Sql;
import io.tidemark.warehouse.dialect.Query;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import java.sql.SQLException;
import java.util.List;

/**
 * Runs the statements of a publish whose best plan depends on how many rows it has.
 *
 * @param bulk whether it is a rebuild or a large increment
 */
public record PublishSql(Sql sql, boolean bulk) {
  public long update(Query change) throws SQLException {
    return sql.update(hinted(change), change.parameters().toArray());
  }

  public long number(Query query) throws SQLException {
    return sql.number(hinted(query), query.parameters().toArray());
  }

  <T> List<T> list(Query query, Sql.Mapper<T> mapper) throws SQLException {
    return sql.list(hinted(query), mapper, query.parameters().toArray());
  }

  public WarehouseDialect warehouse() {
    return WarehouseDialect.of(sql.dialect());
  }

  private String hinted(Query query) {
    return query.text() + warehouse().planHint(bulk);
  }
}
