package io.tidemark.benchmark;

import io.tidemark.source.cdc.ChangeTable;
import io.tidemark.testing.Db;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.SourceFunction;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** Flink SQL on the join: both tables and then their changes as changelogs, and upserts. */
public final class FlinkSqlJoin {
  static final String TARGET = "public.flink_join";

  private FlinkSqlJoin() {}

  /** Nothing may write to the source until the job has its totals. */
  static Process start(Db source) throws IOException {
    source.execute(
        "CREATE TABLE "
            + TARGET
            + " (SalesPersonID int, SaleDate date, Quantity int, Revenue decimal(38,4), PRIMARY KEY"
            + " (SalesPersonID, SaleDate))");
    return FlinkSql.launch(FlinkSqlJoin.class, source);
  }

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment flink =
        StreamExecutionEnvironment.getExecutionEnvironment(FlinkSql.settings("20 ms"));
    flink.setBufferTimeout(5);
    StreamTableEnvironment tables = StreamTableEnvironment.create(flink);
    Map<String, TypeInformation<Row>> types =
        Map.of(
            "orders",
            Types.ROW_NAMED(
                new String[] {"orderid", "salespersonid", "orderdate"},
                Types.INT,
                Types.INT,
                Types.SQL_TIMESTAMP),
            "lines",
            Types.ROW_NAMED(
                new String[] {"orderid", "quantity", "revenue"},
                Types.INT,
                Types.INT,
                Types.BIG_DEC));
    types.forEach(
        (table, type) -> {
          String columns = String.join(", ", ((RowTypeInfo) type).getFieldNames());
          tables.createTemporaryView(
              table,
              tables.fromChangelogStream(
                  flink.addSource(new Changelog(args[0], table, columns), type)));
        });
    tables.executeSql(
        """
        CREATE TABLE facts (salespersonid INT, saledate DATE, quantity INT, revenue DECIMAL(38,4),
          PRIMARY KEY (salespersonid, saledate) NOT ENFORCED)
        WITH ('connector' = 'jdbc', 'url' = '%s&reWriteBatchedInserts=true', 'table-name' = '%s',
          'sink.buffer-flush.max-rows' = '10000', 'sink.buffer-flush.interval' = '20ms')\
        """
            .formatted(args[0], TARGET));
    tables
        .executeSql(
            """
            INSERT INTO facts
            SELECT salespersonid, CAST(orderdate AS DATE), SUM(quantity), SUM(CAST(revenue AS DECIMAL(19,4)))
            FROM `lines` l JOIN orders o ON o.orderid = l.orderid GROUP BY salespersonid, CAST(orderdate AS DATE)\
            """)
        .await();
  }

  /** A table's rows, and then its change rows in order. */
  @SuppressWarnings("deprecation") // The product reads through the same interface.
  private record Changelog(String url, String table, String columns)
      implements SourceFunction<Row> {
    private static final List<RowKind> BY_OPERATION =
        List.of(RowKind.DELETE, RowKind.INSERT, RowKind.UPDATE_BEFORE, RowKind.UPDATE_AFTER);

    @Override
    public void run(SourceContext<Row> out) throws SQLException, InterruptedException {
      try (Connection connection = DriverManager.getConnection(url);
          PreparedStatement rows =
              connection.prepareStatement(
                  "SELECT (SELECT sys.fn_cdc_get_max_lsn()), 2, %s FROM sales.%s"
                      .formatted(columns, table));
          PreparedStatement changes =
              connection.prepareStatement(
                  "SELECT __$start_lsn, __$operation, %s FROM cdc.sales_%s_ct WHERE __$start_lsn > ? ORDER BY %s"
                      .formatted(columns, table, ChangeTable.ORDER))) {
        byte[] mark = emit(rows, new byte[0], out);
        while (true) {
          Thread.sleep(5);
          changes.setBytes(1, mark);
          mark = emit(changes, mark, out);
        }
      }
    }

    private static byte[] emit(PreparedStatement query, byte[] mark, SourceContext<Row> out)
        throws SQLException {
      byte[] last = mark;
      try (ResultSet row = query.executeQuery()) {
        while (row.next()) {
          last = row.getBytes(1);
          out.collect(
              Row.ofKind(
                  BY_OPERATION.get(row.getInt(2) - 1),
                  row.getObject(3),
                  row.getObject(4),
                  row.getObject(5)));
        }
      }
      return last;
    }

    @Override
    public void cancel() {
      // The benchmark ends the process.
    }
  }
}
