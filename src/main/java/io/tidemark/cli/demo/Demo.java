package io.tidemark.cli.demo;

import io.tidemark.admin.Init;
import io.tidemark.config.PipelineConfig;
import io.tidemark.config.PipelineFile;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Lsn;
import io.tidemark.sandbox.Sandbox;
import io.tidemark.source.cdc.CommitLog;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/** The demo's script. It only writes to the source and reads both sides, as any client could. */
public final class Demo implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration BETWEEN_MOVES = Duration.ofSeconds(5);
  private static final int EARLIER_SALES = 10_000;
  private static final int CHANGES_PER_TICK = 10;

  private static final FileAttribute<?> OWNER_ONLY =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

  private static final String PIPELINE =
      """
      name: sales
      source:
        url: %s
        password-file: password
      warehouse:
        url: %s
        password-file: password
      facts:
        - table: fact.SalesDetail
          from: staging.SalesDetailSource
          dimensions: [SalesPersonID, ProductID, SaleDate]
          measures: [Quantity, Revenue]
        - table: dim.Product
          key: [ProductID]
          query: SELECT ProductID, Category FROM staging.Product
        - table: fact.BestSellers
          query: |
      %s\
      """;

  private final PrintWriter out;
  private final Path pipelineFile;
  private final PipelineConfig config;
  private final Database source;
  private final Database warehouse;
  private final Shop shop;

  public Demo(Sandbox sandbox, Path directory, PrintWriter out) throws IOException {
    this.out = out;
    Files.writeString(
        Files.createFile(directory.resolve("password"), OWNER_ONLY), sandbox.password());
    pipelineFile =
        Files.writeString(
            directory.resolve("pipeline.yaml"),
            PIPELINE.formatted(
                sandbox.jdbcUrl(Sandbox.SOURCE),
                sandbox.jdbcUrl(Sandbox.WAREHOUSE),
                Mart.BEST_SELLERS.indent(6)));
    config = PipelineFile.read(pipelineFile);
    source = new Database(config.first().source(), config.tuning());
    warehouse = new Database(config.first().warehouse(), config.tuning());
    shop = new Shop(source);
  }

  public Path pipelineFile() {
    return pipelineFile;
  }

  public PipelineConfig config() {
    return config;
  }

  /** All that comes before the job starts. */
  public void prepare() {
    shop.open(EARLIER_SALES);
    new Init(config, config.feeds(), warehouse, Set.of()).run();
    out.printf(
        Locale.ROOT,
        "staging.SalesDetailSource has %,d sales. Starting the job on Flink.%n",
        EARLIER_SALES);
  }

  /**
   * Returns whether source and facts match at the end.
   *
   * @param pause waits that long, and throws if the demo cannot go on
   */
  public boolean run(Duration length, View view, Consumer<Duration> pause) {
    awaitPublished(pause);
    out.printf(
        Locale.ROOT,
        "The job has loaded them into fact.SalesDetail as %,d rows.%n%n",
        Standing.read(source, warehouse).facts().rows());

    FollowedSale sale = new FollowedSale(source, warehouse);
    Instant start = Instant.now();
    Duration nextMove = Duration.ZERO;
    for (Duration elapsed = Duration.ZERO;
        elapsed.compareTo(length) < 0;
        elapsed = Duration.between(start, Instant.now())) {
      shop.trade(CHANGES_PER_TICK);
      if (elapsed.compareTo(nextMove) >= 0) {
        shop.moveProduct();
        nextMove = elapsed.plus(BETWEEN_MOVES);
      }
      sale.published().ifPresent(view::add);
      sale.changeIfDue();
      view.update(progress(elapsed, length));
      pause.accept(TICK);
    }
    awaitPublished(pause);
    sale.published().ifPresent(view::add);
    view.finish(progress(length, length));

    Comparison comparison = Comparison.of(source, warehouse);
    view.conclude(comparison);
    return comparison.matches();
  }

  private View.Progress progress(Duration elapsed, Duration length) {
    return new View.Progress(
        elapsed, length, shop.counts(), Standing.read(source, warehouse), Mart.read(warehouse));
  }

  /** Waits until the mark has passed every commit made so far. */
  private void awaitPublished(Consumer<Duration> pause) {
    Lsn end = source.call(sql -> new CommitLog(sql).logEnd());
    while (end.isAfter(Standing.read(source, warehouse).mark())) {
      pause.accept(TICK);
    }
  }

  @Override
  public void close() {
    source.close();
    warehouse.close();
  }
}
