package io.tidemark.benchmark;

import static java.util.stream.Collectors.joining;

import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Db;
import io.tidemark.testing.TpchQuery;
import io.tidemark.testing.TpchTables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What publishing 100 changed orders costs a TPC-H query: at two scales, and against running the
 * query again. The three take turns, so that other work on the machine slows them alike.
 */
final class QueryCost {
  /** How the query's FROM list is arranged. */
  enum FromOrder {
    WRITTEN,
    REVERSED,
    SHUFFLED
  }

  private static final int ORDERS = 100;
  private static final int WARM_UP = 4;
  private static final int MEASURED = 12;
  private static final int PUBLISHES_PER_QUERY_RUN = 4;

  /** The innermost, with its conditions. */
  private static final Pattern FROM =
      Pattern.compile("FROM\\s+([\\w\\s,]+?)\\s+(WHERE[^)]*?)(\\)|GROUP BY)");

  private static final String CHANGE =
      """
      UPDATE orders SET o_custkey = o_custkey + %1$s, o_orderdate = o_orderdate - 366 * %1$s WHERE o_orderkey IN (%2$s);
      UPDATE lineitem SET l_extendedprice = l_extendedprice + %1$s WHERE l_orderkey IN (%2$s)
      """;

  private final Sandbox sandbox;
  private final Report report;
  private final double scale;
  private final Db small;
  private final Db large;

  QueryCost(Sandbox sandbox, double scale, Report report) {
    this.sandbox = sandbox;
    this.report = report;
    this.scale = scale;
    this.small = source(sandbox, scale / 10);
    this.large = source(sandbox, scale);
  }

  private static Db source(Sandbox sandbox, double scale) {
    String name = "tpch_" + Math.round(scale * 1000);
    Db source = new Db(sandbox.jdbcUrl(name));
    if (!isFilled(source)) {
      sandbox.drop(name);
      sandbox.createSource(name);
      TpchTables.createWithOtherComments(source, scale);
    }
    return source;
  }

  private static boolean isFilled(Db source) {
    try {
      return source.count("cdc.change_tables") == 8;
    } catch (IllegalStateException missing) {
      return false;
    }
  }

  void measure(TpchQuery query, FromOrder order) throws Exception {
    String text = arranged(query.text(), order);
    Samples rerun = new Samples();
    try (Side atTenth = new Side("tpch_small_warehouse", small, text);
        Side atScale = new Side("tpch_large_warehouse", large, text)) {
      atTenth.load();
      atScale.load();
      for (int i = 0; i < WARM_UP + MEASURED; i++) {
        atTenth.publish(i);
        atScale.publish(i);
        if (i >= WARM_UP && i % PUBLISHES_PER_QUERY_RUN == 0) {
          Instant start = Instant.now();
          atScale.source.execute("SET work_mem = '128MB'", text);
          rerun.add(Samples.seconds(start, Instant.now()) * 1000);
        }
      }
      atTenth.requireAnswer();
      atScale.requireAnswer();

      String name =
          "Q%s, FROM %s: ".formatted(query.number(), order.name().toLowerCase(Locale.ROOT));
      report.add(name + "publishing at scale %s, ms".formatted(scale / 10), atTenth.millis);
      report.add(name + "publishing at scale %s, ms".formatted(scale), atScale.millis);
      report.add(name + "the query at scale %s, ms".formatted(scale), rerun);
      report.add(
          name + "ten times the scale, times the time",
          atScale.millis.median() / atTenth.millis.median());
      report.add(name + "times quicker than the query", rerun.median() / atScale.millis.median());
    }
  }

  private static String arranged(String query, FromOrder order) {
    Matcher from = from(query);
    List<String> tables = new ArrayList<>(List.of(from.group(1).split(",\\s*")));
    switch (order) {
      case WRITTEN -> {}
      case REVERSED -> Collections.reverse(tables);
      case SHUFFLED -> Collections.shuffle(tables, new Random(2));
    }
    return query.substring(0, from.start(1))
        + String.join(", ", tables)
        + query.substring(from.end(1));
  }

  private static Matcher from(String query) {
    Matcher from = FROM.matcher(query);
    if (!from.find()) {
      throw new IllegalArgumentException("No FROM list in " + query);
    }
    return from;
  }

  /** The query's pipeline at one scale. */
  private final class Side implements AutoCloseable {
    private final Db source;
    private final String query;
    private final Pipeline pipeline;
    private final Samples millis = new Samples();
    private final Random random = new Random(1);
    private final List<String> orders = new ArrayList<>();

    Side(String warehouse, Db tables, String query) throws Exception {
      this.source = TpchTables.byBareNames(tables);
      this.query = query;
      this.pipeline =
          new Pipeline(
              sandbox,
              tables,
              warehouse,
              "facts:\n  - table: fact.Q\n    query: |\n" + TpchQuery.inTsql(query).indent(6));
    }

    void load() throws Exception {
      Pipeline.awaitCapture(pipeline.source);
      pipeline.start();
      // Most orders do not count in the query, and so would cost less.
      Matcher from = from(query);
      orders.addAll(
          source.rows(
              "SELECT DISTINCT o_orderkey FROM %s %s ORDER BY 1"
                  .formatted(from.group(1), from.group(2))));
      pipeline.awaitPublished();
    }

    /** An even turn changes some orders and all their lines, and the next changes them back. */
    void publish(int turn) throws Exception {
      boolean forth = turn % 2 == 0;
      if (forth) {
        Collections.shuffle(orders, random);
      }
      String last = pipeline.warehouse.value("SELECT MAX(AuditID) FROM dim.Audit");
      source.execute(
          CHANGE.formatted(forth ? 1 : -1, orders.stream().limit(ORDERS).collect(joining(", "))));
      Pipeline.awaitCapture(pipeline.source);
      pipeline.awaitPublished();
      String took = pipeline.warehouse.value(Pipeline.PUBLISH_MILLIS + " WHERE AuditID > " + last);
      if (turn >= WARM_UP) {
        millis.add(Double.parseDouble(took));
      }
    }

    /** After one more change, since the others have cancelled out. */
    void requireAnswer() throws Exception {
      String changed = orders.stream().limit(ORDERS).collect(joining(", "));
      source.execute(CHANGE.formatted(1, changed));
      List<String> expected = source.rows(query).stream().sorted().toList();
      Pipeline.awaitCapture(pipeline.source);
      pipeline.awaitPublished();
      if (!pipeline.warehouse.rows("SELECT * FROM fact.Q_Current").stream()
          .sorted()
          .toList()
          .equals(expected)) {
        throw new IllegalStateException("The fact differs from " + query);
      }
      source.execute(CHANGE.formatted(-1, changed));
    }

    @Override
    public void close() {
      pipeline.close();
    }
  }
}
