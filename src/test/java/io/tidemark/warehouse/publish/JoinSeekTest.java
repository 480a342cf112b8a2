package io.tidemark.warehouse.publish;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.RowsRead;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A publish reads the hidden rows that a change reaches, as the server counts them, and no more.
 */
class JoinSeekTest {
  private static final int ROWS = 5000;
  private static final List<String> TABLES = List.of("A", "B", "C", "D");
  private static final List<String> JOINS =
      List.of(
          "dbo.D JOIN dbo.C ON D.ID = C.Next JOIN dbo.B ON C.ID = B.Next JOIN dbo.A ON B.ID ="
              + " A.Next",
          "dbo.A LEFT JOIN dbo.B ON B.ID = A.Next LEFT JOIN dbo.C ON C.ID = B.Next LEFT JOIN dbo.D"
              + " ON D.ID = C.Next",
          "dbo.A LEFT JOIN (dbo.B JOIN dbo.C ON C.ID = B.Next LEFT JOIN dbo.D ON D.ID = C.Next) ON"
              + " B.ID = A.Next",
          "dbo.A JOIN dbo.B ON B.ID = A.Next LEFT JOIN (dbo.D JOIN dbo.C ON D.ID = C.Next) ON C.ID"
              + " = B.Next");

  /** The joins share those that they read alike. */
  private static final int HIDDEN_TABLES = 10;

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create().withNewSessions();

  @Test
  void aChangeOnEitherSideOfAnyJoinScansNothing() {
    pipeline.source.execute("CREATE SCHEMA IF NOT EXISTS dbo", "CALL sys.sp_cdc_enable_db()");
    for (String table : TABLES) {
      pipeline.source.execute(
          "CREATE TABLE dbo.%s (ID int PRIMARY KEY, Next int, Kind int)".formatted(table),
          "INSERT INTO dbo.%s SELECT n, n + 1, n %% 7 FROM generate_series(1, %s) n"
              .formatted(table, ROWS),
          "CALL sys.sp_cdc_enable_table('dbo', '%s', NULL)".formatted(table));
    }
    StringBuilder facts = new StringBuilder("facts:\n");
    for (int i = 0; i < JOINS.size(); i++) {
      facts.append("  - table: fact.Q%s\n    query: %s\n".formatted(i, query(i)));
    }
    pipeline.define(facts.toString()).init().start().awaitPublished();
    RowsRead.reset(pipeline, pipeline.warehouse);

    pipeline.start();
    for (String table : TABLES) {
      pipeline.source.execute(
          "UPDATE dbo.%s SET Next = 9, Kind = 9 WHERE ID = 2000".formatted(table));
      pipeline.awaitPublished();
    }
    pipeline.source.execute(
        String.join(
            ";", TABLES.stream().map("DELETE FROM dbo.%s WHERE ID = 3000"::formatted).toList()));
    for (int i = 0; i < JOINS.size(); i++) {
      pipeline.assertSame(query(i), "SELECT * FROM fact.Q" + i + "_Current");
    }
    assertThat(RowsRead.of(pipeline, pipeline.warehouse, "hidden%"))
        .hasSize(HIDDEN_TABLES)
        .allSatisfy(rows -> assertThat(rows).isBetween(1L, ROWS / 10L));
  }

  private static String query(int join) {
    return "SELECT A.Kind AS Near, D.Kind AS Far, COUNT(*) AS N FROM %s GROUP BY A.Kind, D.Kind"
        .formatted(JOINS.get(join));
  }
}
