package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Cli;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code verify} holds a fact's view against the user's own query, with and without writes. */
class OwnQueryTest {
  private static final int RUNS = Integer.getInteger("tidemark.verifies", 2);

  private static final String QUERY =
      "SELECT s.Day, p.Category, SUM(s.Qty * p.Price - 1 - s.Qty) AS Revenue, SUM(s.Bonus) AS"
          + " Bonus, AVG(s.Qty) AS Mean, SUM(s.Share) AS Share FROM dbo.Sales s LEFT JOIN"
          + " dbo.Products p WITH (NOLOCK) ON p.ID = s.Product WHERE s.Qty > 1 OR s.Qty = 0 AND"
          + " s.Bonus = 1 GROUP BY s.Day, p.Category";

  @RegisterExtension final Site site = new Site();

  private final AtomicInteger ids = new AtomicInteger(10);

  @BeforeEach
  void define() {
    site.capture(
        "dbo",
        "Sales",
        "ID int PRIMARY KEY, Day date, Product int, qty int, bonus int, Share float");
    site.capture(
        "dbo",
        "Products",
        "ID int PRIMARY KEY, Category nvarchar(9) COLLATE SQL_Latin1_General_CP1_CI_AS, Price"
            + " decimal(9,2)");
    site.write(
        "INSERT INTO dbo.Products VALUES (1, 'Bikes', 10), (2, 'BIKES', 2.5), (3, 'Parts', 1)",
        "INSERT INTO dbo.Sales VALUES (1, '2024-01-10', 1, 2, NULL, 0.1), (2, '2024-01-10', 2, 5,"
            + " NULL, 0.2), (3, '2024-02-10', 3, 3, 1, 0.3), (4, '2024-02-10', 7, 1, 1, NULL)");
    site.pipeline.define("facts:\n  - {table: fact.F, query: \"" + QUERY + "\"}\n").init();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itRaisesNoAlarmEvenAfterACloseAndAPurge(boolean writes) {
    site.pipeline.start().awaitLoaded();
    int runs = writes ? RUNS : 2;
    for (int run = 0; run < runs; run++) {
      if (run == runs / 2) {
        site.pipeline
            .cli("close", "--fact", "F", "--dimension", "Day", "--before", "2024-02-01")
            .exitsWith(0);
        site.write("DELETE FROM dbo.Sales WHERE Day < '2024-02-01'");
      }
      assertThat(verify(writes, "--json").exitsWith(0).out()).contains("\"rowsDiffering\":0");
    }
  }

  /** A text of the stored plan, and what a faulty compiler might have put there. */
  enum Mistake {
    IN_THE_PRECEDENCE_OF_OR(
        "(([qty] > 1) OR (([qty] = 0) AND ([bonus] = 1)))",
        "((([qty] > 1) OR ([qty] = 0)) AND ([bonus] = 1))"),
    IN_A_FILTER("[qty] > 1", "[qty] > 2"),
    IN_A_SUM_OF_THE_SOURCE(
        "\"expression\":\"[bonus]\"", "\"expression\":\"COALESCE([bonus], 1) + [bonus]\""),
    ACROSS_TABLES("\"op\":\"ARITHMETIC\",\"text\":\"*\"", "\"op\":\"ARITHMETIC\",\"text\":\"+\"");

    private final String right;
    private final String wrong;

    Mistake(String right, String wrong) {
      this.right = right;
      this.wrong = wrong;
    }
  }

  @ParameterizedTest
  @EnumSource
  void itFindsAPlanThatTheTotalsAgreeWith(Mistake mistake) {
    assertThat(site.warehouse.value("SELECT Definition FROM tidemark.Fact"))
        .contains(mistake.right);
    site.warehouse.execute(
        "UPDATE tidemark.Fact SET Definition = REPLACE(Definition, '%s', '%s')"
            .formatted(mistake.right, mistake.wrong));
    site.pipeline.start().awaitLoaded();

    for (boolean writes : List.of(false, true)) {
      assertThat(verify(writes).exitsWith(1).out())
          .contains("differs from its query", "only the query has Day=2024-0", "will not help");
      verify(writes, "--quick").exitsWith(0);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itFindsAViewThatSomeoneHasAltered(boolean writes) {
    site.skipIfWarehouseIs(Server.Kind.BABELFISH, "It cannot rename a view.");
    site.pipeline.start().awaitLoaded();
    site.warehouse.execute(
        site.servers.warehouse().kind() == Server.Kind.SANDBOX
            ? "ALTER VIEW fact.F_Current RENAME TO F_Real"
            : "EXEC sp_rename 'fact.F_Current', 'F_Real'",
        "CREATE VIEW fact.F_Current AS SELECT * FROM fact.F_Real WHERE Category <> 'Parts'");

    assertThat(verify(writes).exitsWith(1).out()).contains("only the query has Day=2024-02-10");
  }

  /** With writes, some lie between the mark and the snapshot. */
  private Cli verify(boolean writes, String... options) {
    site.pipeline.awaitPublished();
    AtomicBoolean done = new AtomicBoolean(!writes);
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              while (!done.get()) {
                write();
              }
            });
    try {
      if (writes) {
        write();
      }
      return site.pipeline.cli(
          Stream.concat(Stream.of("verify"), Stream.of(options)).toArray(String[]::new));
    } finally {
      done.set(true);
      writer.join();
    }
  }

  private synchronized void write() {
    int id = ids.incrementAndGet();
    site.write(
        "INSERT INTO dbo.Sales VALUES (%s, '2024-03-0%s', %s, %s, %s, %s.7)"
                .formatted(id, 1 + id % 3, id % 4, id % 5, id % 2 == 0 ? "NULL" : 1, id % 9)
            + "; UPDATE dbo.Sales SET Qty = Qty + 1 WHERE ID > 10 AND ID = "
            + (id - 3)
            + "; DELETE FROM dbo.Sales WHERE ID > 10 AND ID = "
            + (id - 20));
    LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
  }
}
