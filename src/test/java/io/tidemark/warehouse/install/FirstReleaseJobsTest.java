package io.tidemark.warehouse.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Orders;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One pipeline's file must not stop another pipeline's job. */
class FirstReleaseJobsTest {
  private static final String LEAST_TO_WRITE = "SELECT MAX(Version) FROM tidemark.SchemaVersion";

  @RegisterExtension final TestPipeline pipeline = Orders.pipeline();

  @Test
  void theFirstReleaseIsNotBarredWhileAJobMayBeRunningIt() throws IOException {
    pipeline.warehouse.execute(
        Files.readString(Path.of("src/test/resources/formats/1/joined/warehouse.sql")),
        """
        INSERT INTO tidemark.Pipeline (Name, HwmTable, LastAuditID) VALUES ('stock', 'util.Stock', 900);
        INSERT INTO tidemark.Writer (Pipeline, WriterID, Run, Description, State, Since, Heartbeat, TimeoutSeconds)
        VALUES ('stock', 'w', 1, 'elsewhere', 'ACTIVE', now(), now(), 3600);
        INSERT INTO tidemark.Publish (Pipeline, AuditID, Kind, ToLSN, CommitTime, PublishedAt) VALUES ('stock', 900, 'increment', '0X01', now(), now())\
        """);
    pipeline.init().define(Orders.FACT + "    current: table\n");
    String[] close = {
      "close",
      "--fact",
      "OrderLines",
      "--dimension",
      "SaleDate",
      "--before",
      "2025-01-01",
      "--print"
    };

    for (String[] command :
        List.of(new String[] {"init"}, new String[] {"init", "--dry-run"}, close)) {
      assertThat(pipeline.cli(command).exitsWith(1).err())
          .contains("may be of that release: stock.", "--bar-first-release");
    }
    assertThat(pipeline.warehouse.value(LEAST_TO_WRITE)).isEqualTo("1");

    pipeline.warehouse.execute("UPDATE tidemark.Publish SET UtcOffset = 0");
    pipeline.cli("init", "--dry-run").exitsWith(0);

    pipeline.warehouse.execute("UPDATE tidemark.Publish SET UtcOffset = NULL");
    pipeline.define(Orders.FACT).cli("init", "--bar-first-release").exitsWith(0);
    assertThat(pipeline.warehouse.value(LEAST_TO_WRITE)).isNotEqualTo("1");
    pipeline.cli(close).exitsWith(0);
  }
}
