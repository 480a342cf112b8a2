package io.tidemark.warehouse.fact;

import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import java.sql.SQLException;
import java.util.List;

/**
 * Runs the statements of a publish whose best plan depends on how many rows it has.
 *
 * @param bulk whether it is a rebuild or a large increment
 * @param fansOut whether a few changes may make any number of rows
 * @param seeksMisfit whether the server has refused these rows before, so that it is worth a query
 *     to learn which column they do not fit
 */
public record PublishSql(Sql sql, boolean bulk, boolean fansOut, boolean seeksMisfit) {
  public PublishSql(Sql sql, boolean bulk) {
    this(sql, bulk, false, false);
  }

  public long update(Fragment change) throws SQLException {
    return sql.update(hinted(change), change.parameters().toArray());
  }

  public long number(Fragment query) throws SQLException {
    return sql.number(hinted(query), query.parameters().toArray());
  }

  /** Each of the query's columns needs a name. */
  public boolean exists(Fragment query) throws SQLException {
    return number(
            Fragment.of("SELECT CASE WHEN EXISTS (SELECT 1 FROM (%s) e) THEN 1 ELSE 0 END", query))
        == 1;
  }

  public <T> List<T> list(Fragment query, Sql.Mapper<T> mapper) throws SQLException {
    return sql.list(hinted(query), mapper, query.parameters().toArray());
  }

  public WarehouseDialect warehouse() {
    return WarehouseDialect.of(sql.dialect());
  }

  private String hinted(Fragment query) {
    return query.text() + warehouse().planHint(bulk);
  }
}
