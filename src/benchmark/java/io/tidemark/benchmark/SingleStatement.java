package io.tidemark.benchmark;

import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;

/** A stored procedure's one statement, into a table like Tidemark's, with its best settings. */
record SingleStatement(Db source, String select, String settings) {
  private static final String SIGNED =
      "SUM(CASE WHEN __$operation IN (1, 3) THEN -%1$s ELSE %1$s END)";
  private static final String SUMS =
      "SELECT SalesPersonID, ProductID, SaleDate, %s, %s, 1 FROM %s GROUP BY SalesPersonID,"
          + " ProductID, SaleDate";

  static SingleStatement overTable(Db source, Report report) {
    return tuned(source, SUMS.formatted("SUM(Quantity)", "SUM(Revenue)", Sales.TABLE), report);
  }

  static SingleStatement overChanges(Db source, Report report) {
    String from =
        source.value("SELECT encode(sys.fn_cdc_get_min_lsn('" + Sales.INSTANCE + "'), 'hex')");
    String to = source.value("SELECT encode(sys.fn_cdc_get_max_lsn(), 'hex')");
    String changes =
        "%s WHERE __$start_lsn BETWEEN '\\x%s' AND '\\x%s'"
            .formatted(Backlog.CHANGE_TABLE, from, to);
    return tuned(
        source,
        SUMS.formatted(SIGNED.formatted("Quantity"), SIGNED.formatted("Revenue"), changes),
        report);
  }

  /** Runs it once by hash and by sort, with the default memory and with much. */
  private static SingleStatement tuned(Db source, String select, Report report) {
    TreeMap<Double, SingleStatement> bySeconds = new TreeMap<>();
    for (String method : List.of("enable_sort = off", "enable_hashagg = off")) {
      for (String memory : List.of("4MB", "2GB")) {
        SingleStatement statement =
            new SingleStatement(
                source,
                select,
                "SET jit = off; SET %s; SET work_mem = '%s'".formatted(method, memory));
        double seconds = statement.timed();
        report.add(
            "%s: the statement with %s and %s, s"
                .formatted(source.value("SELECT current_database()"), method, memory),
            seconds);
        bySeconds.put(seconds, statement);
      }
    }
    return bySeconds.firstEntry().getValue();
  }

  Contender.Run run() {
    return new Contender.Run(timed(), 0, Backlog.checksum(source, "public.statement_fact"), false);
  }

  private double timed() {
    source.execute(
        "DROP TABLE IF EXISTS public.statement_fact",
        "CREATE TABLE public.statement_fact (SalesPersonID int, ProductID int, SaleDate date,"
            + " Quantity bigint, Revenue decimal(38,4), AuditID bigint NOT NULL) WITH"
            + " (autovacuum_enabled = off)",
        "CREATE INDEX ON public.statement_fact USING brin (AuditID)",
        "CHECKPOINT");
    Instant start = Instant.now();
    source.execute(settings, "INSERT INTO public.statement_fact " + select);
    return Samples.seconds(start, Instant.now());
  }
}
