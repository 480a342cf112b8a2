package io.tidemark.warehouse.publish;

import io.tidemark.ir.Node;
import io.tidemark.jdbc.Fragment;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.List;

/** The queries whose signed rows together are a node's change. */
record Terms(PublishSql sql, Node node, List<Fragment> all) {
  private static final int MOST_TABLES_IN_A_STATEMENT = 250;

  interface Use<T> {
    T of(Fragment rows) throws SQLException;
  }

  /**
   * Gives {@code use} one query for all the terms. If that would have more joins than SQL Server's
   * optimizer can plan, the terms are first gathered in a temporary table.
   */
  <T> T use(Use<T> use) throws SQLException {
    int widest =
        node.branches().stream().mapToInt(branch -> branch.join().inputs().size()).max().orElse(0);
    if (all.size() * widest <= MOST_TABLES_IN_A_STATEMENT) {
      return use.of(Fragment.join(" UNION ALL ", all));
    }
    TableName gathered = sql.warehouse().temporary("Terms");
    List<Column> columns = new StagingTable(0, StagingTable.Layout.ofColumns(node)).columns();
    sql.sql().execute(Column.create(sql.sql().dialect(), gathered, columns));
    for (Fragment term : all) {
      sql.update(Fragment.of("INSERT INTO %s %s", gathered, term));
    }
    T result = use.of(Fragment.of("SELECT * FROM %s", gathered));
    sql.sql().execute("DROP TABLE " + gathered);
    return result;
  }
}
