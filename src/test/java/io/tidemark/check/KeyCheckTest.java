package io.tidemark.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which unique indexes {@code check} accepts as proof that a fact's key cannot repeat. */
class KeyCheckTest {
  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @Test
  void anIndexThatIsNotEnforcedProvesNothing() {
    pipeline.source.execute(
        """
        CREATE SCHEMA IF NOT EXISTS dbo;
        CREATE TABLE dbo.Lines (OrderID int, Place int, PRIMARY KEY (OrderID, Place));
        CREATE UNIQUE INDEX sound ON dbo.Lines (OrderID);
        CREATE UNIQUE INDEX broken ON dbo.Lines (Place);
        UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'dbo.broken'::regclass
        """);

    String said =
        check(
            """
            facts:
              - {table: dim.Sound, key: OrderID, query: SELECT OrderID FROM dbo.Lines}
              - {table: dim.Broken, key: Place, query: SELECT Place FROM dbo.Lines}
            """);

    assertThat(said)
        .contains("dim.Broken: its key is only a part of the primary key")
        .doesNotContain("dim.Sound: its key");
  }

  private String check(String facts) {
    pipeline.define(facts).cli("enable", "--apply").exitsWith(0);
    pipeline.awaitCaptured();
    return pipeline.cli("check").exitsWith(1).out();
  }
}
