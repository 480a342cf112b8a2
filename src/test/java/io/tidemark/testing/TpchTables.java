package io.tidemark.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.StringJoiner;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** The eight tables of TPC-H, from its generator, in the schema {@code dbo} of a sandbox source. */
public final class TpchTables {
  /** The specification's. The generator's own pool of this size would never be freed. */
  private static final int STANDARD_TEXT_BYTES = 300 * 1024 * 1024;

  private static final int SMALL_TEXT_BYTES = 1024 * 1024;

  private TpchTables() {}

  /** With the customers' comments that the published answers show, which take seconds to make. */
  public static void createStandard(Db source, double scale) {
    create(source, scale, STANDARD_TEXT_BYTES);
  }

  public static void createWithOtherComments(Db source, double scale) {
    create(source, scale, SMALL_TEXT_BYTES);
  }

  private static void create(Db source, double scale, int textBytes) {
    Distributions words = Distributions.getDefaultDistributions();
    TextPool text = new TextPool(textBytes, words);
    source.execute("CREATE SCHEMA IF NOT EXISTS dbo");
    fill(source, TpchTable.REGION, "r_regionkey", new RegionGenerator(words, text));
    fill(source, TpchTable.NATION, "n_nationkey", new NationGenerator(words, text));
    fill(source, TpchTable.SUPPLIER, "s_suppkey", new SupplierGenerator(scale, 1, 1, words, text));
    fill(source, TpchTable.CUSTOMER, "c_custkey", new CustomerGenerator(scale, 1, 1, words, text));
    fill(source, TpchTable.PART, "p_partkey", new PartGenerator(scale, 1, 1, words, text));
    fill(
        source,
        TpchTable.PART_SUPPLIER,
        "ps_partkey, ps_suppkey",
        new PartSupplierGenerator(scale, 1, 1, text));
    fill(source, TpchTable.ORDERS, "o_orderkey", new OrderGenerator(scale, 1, 1, words, text));
    fill(
        source,
        TpchTable.LINE_ITEM,
        "l_orderkey, l_linenumber",
        new LineItemGenerator(scale, 1, 1, words, text));

    source.execute("CALL sys.sp_cdc_enable_db()");
    for (TpchTable<?> table : TpchTable.getTables()) {
      source.execute(
          "CALL sys.sp_cdc_enable_table('dbo', '%s', NULL)".formatted(table.getTableName()));
    }
  }

  /** A way into the source on which the queries find their tables, which they name bare. */
  public static Db byBareNames(Db source) {
    return new Db(source.url() + (source.url().contains("?") ? "&" : "?") + "currentSchema=dbo");
  }

  private static <E extends TpchEntity> void fill(
      Db source, TpchTable<E> table, String key, Iterable<E> rows) {
    String name = "dbo." + table.getTableName();
    source.execute(
        table.getColumns().stream()
            .map(column -> column.getColumnName() + " " + type(column) + " NOT NULL")
            .collect(joining(", ", "CREATE TABLE " + name + " (", ")")));
    try (Connection connection = source.connect();
        Writer copy =
            new BufferedWriter(
                new OutputStreamWriter(
                    new PGCopyOutputStream(
                        connection.unwrap(PGConnection.class), "COPY " + name + " FROM STDIN"),
                    UTF_8))) {
      for (E row : rows) {
        StringJoiner line = new StringJoiner("\t", "", "\n");
        table.getColumns().forEach(column -> line.add(value(column, row)));
        copy.write(line.toString());
      }
    } catch (SQLException | IOException e) {
      throw new IllegalStateException(e);
    }
    source.execute(
        "ALTER TABLE %s ADD PRIMARY KEY (%s)".formatted(name, key), "VACUUM ANALYZE " + name);
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER, INTEGER -> "int";
      case DATE -> "date";
      case DOUBLE -> "decimal(15,2)";
      case VARCHAR -> "varchar(" + column.getType().getPrecision().orElseThrow() + ")";
    };
  }

  private static <E extends TpchEntity> String value(TpchColumn<E> column, E row) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> Long.toString(column.getIdentifier(row));
      case INTEGER -> Integer.toString(column.getInteger(row));
      case DATE -> LocalDate.ofEpochDay(column.getDate(row)).toString();
      case DOUBLE -> Math.round(column.getDouble(row) * 100) + "e-2";
      case VARCHAR -> column.getString(row);
    };
  }
}
