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
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What publishing 100 changed orders costs a TPC-H query: at two scales, and against running the
 * query again. The three take turns, so that other work on the machine slows them alike. A query
 * that reads no orders gets 100 changed parts. At the larger scale, so do some shares of them all.
 */
final class QueryCost {
  /** How the query's FROM list is arranged. */
  enum FromOrder {
    WRITTEN,
    REVERSED,
    SHUFFLED
  }

  /** One join, whose FROM list can be arranged and also finds the orders that count. */
  static final Set<Integer> ONE_JOIN = Set.of(3, 5, 9);

  private static final int CHANGED = 100;
  private static final List<Double> PERCENTS = List.of(0.1, 1.0);
  private static final int WARM_UP = 4;
  private static final int MEASURED = 12;
  private static final int PUBLISHES_PER_QUERY_RUN = 4;

  /** The innermost, with its conditions. */
  private static final Pattern FROM =
      Pattern.compile("FROM\\s+([\\w\\s,]+?)\\s+(WHERE[^)]*?)(\\)|GROUP BY)");

  private static final String CHANGE_ORDERS =
      """
      UPDATE orders SET o_custkey = o_custkey + %1$s, o_orderdate = o_orderdate - 366 * %1$s WHERE o_orderkey IN (%2$s);
      UPDATE lineitem SET l_extendedprice = l_extendedprice + %1$s, l_quantity = l_quantity + %1$s,
                          l_receiptdate = l_receiptdate + 30 * %1$s WHERE l_orderkey IN (%2$s)
      """;

  private static final String CHANGE_PARTS =
      """
      UPDATE part SET p_size = p_size + %1$s WHERE p_partkey IN (%2$s);
      UPDATE partsupp SET ps_supplycost = ps_supplycost + %1$s WHERE ps_partkey IN (%2$s)
      """;

  /** A publish is timed by its audit row. This fact gives it one even if the query's rows stay. */
  private static final String TURNS =
      "  - {table: fact.Turns, from: dbo.region, dimensions: [r_comment], measures: [Regions:"
          + " 1]}\n";

  private static final String NEXT_TURN =
      "UPDATE region SET r_comment = clock_timestamp() WHERE r_regionkey = 0; ";

  private static final String READ = "SELECT * FROM fact.Q_Current";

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
      // Without it, the correlated subqueries would take the source hours.
      source.execute("CREATE INDEX ON dbo.lineitem (l_partkey)");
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
    try (Side atTenth = new Side("tpch_small_warehouse", small, query, text);
        Side atScale = new Side("tpch_large_warehouse", large, query, text)) {
      atTenth.start();
      atScale.start();
      atTenth.pipeline.awaitPublished();
      atScale.pipeline.awaitPublished();
      for (int i = 0; i < WARM_UP + MEASURED; i++) {
        double tenth = atTenth.publish(i, CHANGED);
        double whole = atScale.publish(i, CHANGED);
        if (i >= WARM_UP) {
          atTenth.millis.add(tenth);
          atScale.millis.add(whole);
        }
        if (i >= WARM_UP && i % PUBLISHES_PER_QUERY_RUN == 0) {
          rerun.add(millis(() -> atScale.source.execute("SET work_mem = '128MB'", text)));
          atTenth.read();
          atScale.read();
        }
      }
      Map<Double, Samples> byShare = new TreeMap<>();
      for (double percent : order == FromOrder.WRITTEN ? PERCENTS : List.<Double>of()) {
        byShare.put(percent, atScale.publishShare(percent));
      }
      atTenth.requireAnswer();
      atScale.requireAnswer();

      String name =
          "Q%s, FROM %s: ".formatted(query.number(), order.name().toLowerCase(Locale.ROOT));
      report.add(name + "publishing at scale %s, ms".formatted(scale / 10), atTenth.millis);
      report.add(name + "publishing at scale %s, ms".formatted(scale), atScale.millis);
      report.add(name + "reading at scale %s, ms".formatted(scale / 10), atTenth.reads);
      report.add(name + "reading at scale %s, ms".formatted(scale), atScale.reads);
      report.add(name + "the query at scale %s, ms".formatted(scale), rerun);
      report.add(
          name + "ten times the scale, times the time",
          atScale.millis.median() / atTenth.millis.median());
      report.add(name + "times quicker than the query", rerun.median() / atScale.millis.median());
      byShare.forEach(
          (percent, millis) -> {
            report.add(name + "publishing " + percent + "%, ms", millis);
            report.add(
                name + percent + "% and a read, times quicker than the query",
                rerun.median() / (millis.median() + atScale.reads.median()));
          });
    }
  }

  private static double millis(Runnable work) {
    Instant start = Instant.now();
    work.run();
    return Samples.seconds(start, Instant.now()) * 1000;
  }

  private static String arranged(String query, FromOrder order) {
    if (order == FromOrder.WRITTEN) {
      return query;
    }
    Matcher from = from(query);
    List<String> tables = new ArrayList<>(List.of(from.group(1).split(",\\s*")));
    if (order == FromOrder.REVERSED) {
      Collections.reverse(tables);
    } else {
      Collections.shuffle(tables, new Random(2));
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
    private final TpchQuery query;
    private final boolean readsOrders;
    private final Pipeline pipeline;
    private final Samples millis = new Samples();
    private final Samples reads = new Samples();
    private final Random random = new Random(1);
    private final List<String> keys = new ArrayList<>();

    Side(String warehouse, Db tables, TpchQuery query, String text) throws Exception {
      this.source = TpchTables.byBareNames(tables);
      this.query = query;
      this.readsOrders = text.contains("orders") || text.contains("lineitem");
      this.pipeline =
          new Pipeline(
              sandbox,
              tables,
              warehouse,
              "facts:\n%s  - table: fact.Q\n    query: |\n%s"
                  .formatted(TURNS, TpchQuery.inTsql(text).strip().indent(6)));
    }

    void start() throws Exception {
      Pipeline.awaitCapture(pipeline.source);
      pipeline.start();
      keys.addAll(source.rows(candidates() + " ORDER BY 1"));
    }

    private String candidates() {
      if (ONE_JOIN.contains(query.number())) {
        // Most orders do not count in the query, and so would cost less.
        Matcher from = from(query.text());
        return "SELECT DISTINCT o_orderkey FROM %s %s".formatted(from.group(1), from.group(2));
      }
      return everyKey();
    }

    private String everyKey() {
      return readsOrders ? "SELECT o_orderkey FROM orders" : "SELECT p_partkey FROM part";
    }

    /** Picked among all orders, whether they count or not. */
    Samples publishShare(double percent) throws Exception {
      keys.clear();
      keys.addAll(source.rows(everyKey() + " ORDER BY 1"));
      Samples all = new Samples();
      for (int turn = 0; turn < (percent < 1 ? 4 : 2); turn++) {
        all.add(publish(turn, (int) (keys.size() * percent / 100)));
      }
      return all;
    }

    /**
     * An even turn changes some orders and all their lines, and the next changes them back. Returns
     * the milliseconds of the publish.
     */
    double publish(int turn, int changed) throws Exception {
      boolean forth = turn % 2 == 0;
      if (forth) {
        Collections.shuffle(keys, random);
      }
      String last = pipeline.warehouse.value("SELECT MAX(AuditID) FROM dim.Audit");
      change(forth ? 1 : -1, changed);
      Pipeline.awaitCapture(pipeline.source);
      pipeline.awaitPublished();
      return Double.parseDouble(
          pipeline.warehouse.value(Pipeline.PUBLISH_MILLIS + " WHERE AuditID > " + last));
    }

    private void change(int by, int changed) {
      source.execute(
          NEXT_TURN
              + (readsOrders ? CHANGE_ORDERS : CHANGE_PARTS)
                  .formatted(by, keys.stream().limit(changed).collect(joining(", "))));
    }

    void read() {
      reads.add(millis(() -> pipeline.warehouse.execute(READ)));
    }

    /** After one more change, since the others have cancelled out. */
    void requireAnswer() throws Exception {
      change(1, CHANGED);
      List<String> expected = source.rows(query.oracle()).stream().sorted().toList();
      Pipeline.awaitCapture(pipeline.source);
      pipeline.awaitPublished();
      List<String> actual = pipeline.warehouse.rows(READ).stream().sorted().toList();
      change(-1, CHANGED);
      if (!actual.equals(expected)) {
        throw new IllegalStateException("The fact differs from Q" + query.number());
      }
    }

    @Override
    public void close() {
      pipeline.close();
    }
  }
}
