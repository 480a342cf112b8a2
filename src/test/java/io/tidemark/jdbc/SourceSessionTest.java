package io.tidemark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tidemark.config.Tuning;
import io.tidemark.model.TidemarkException;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.TestPipeline;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Sessions on the sandbox, whose REPEATABLE READ stands for SQL Server's SNAPSHOT. */
class SourceSessionTest {
  private static final String LEVEL = "SHOW transaction_isolation";

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create().withNewSessions();

  private final Database source = new Database(pipeline.config().source(), Tuning.DEFAULTS);

  @AfterEach
  void close() {
    source.close();
  }

  @Test
  void everyStatementReadsASnapshotOfItsOwnAndLeavesNoTransaction() {
    pipeline.source.execute("CREATE TABLE t (n int)");
    List<String> seen = new ArrayList<>();
    String query = "SELECT current_setting('transaction_isolation') || ' ' || COUNT(*) FROM t";
    List<Database.Action> reads =
        List.of(
            sql -> seen.addAll(sql.list(query, row -> row.getString(1))),
            sql -> sql.stream(query, row -> seen.add(row.getString(1))));

    for (int round = 0; round < 2; round++) {
      for (Database.Action read : reads) {
        source.run(read);
        assertThat(pipeline.source.count(Leftovers.sessions() + " AND xact_start IS NOT NULL"))
            .isZero();
        pipeline.source.execute("INSERT INTO t VALUES (1)");
      }
      source.snapshot(sql -> sql.number("SELECT 1"));
    }

    assertThat(seen)
        .containsExactly(
            "repeatable read 0", "repeatable read 1", "repeatable read 2", "repeatable read 3");
  }

  @Test
  void theWarehouseKeepsReadCommittedWhichItsLocksRelyOn() {
    try (Database warehouse = new Database(pipeline.config().warehouse(), Tuning.DEFAULTS)) {
      warehouse.snapshot(sql -> sql.number("SELECT 1"));

      List<String> level = warehouse.call(sql -> sql.list(LEVEL, row -> row.getString(1)));

      assertThat(level).containsExactly("read committed");
    }
  }

  @Test
  void anErrorOfOneValueIsToldFromOthersByItsCause() {
    assertThat(List.of("1 / 0", "CAST('' AS decimal)", "CAST(70000 AS smallint)", "SQRT(-1)"))
        .allMatch(this::failsWithValueError);
    assertThat(failsWithValueError("no_such_column")).isFalse();
  }

  private boolean failsWithValueError(String expression) {
    TidemarkException error =
        assertThrows(
            TidemarkException.class, () -> source.call(sql -> sql.number("SELECT " + expression)));
    return Faults.isValueError((SQLException) error.getCause());
  }
}
