package io.tidemark.cluster;

import io.tidemark.testing.Background;
import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import io.tidemark.testing.SalesWriter;
import io.tidemark.testing.TcpProxy;
import java.util.Locale;
import java.util.Random;

/** A source with the {@link Sales} table, the job's way to it, and the writer of its transfers. */
final class SourceDatabase implements AutoCloseable {
  final String name;

  /** The name that Tidemark's own tables know it by. */
  final String feed;

  final Db db;
  final TcpProxy proxy;

  private final Random writerSeeds;
  private Background writer;

  SourceDatabase(String name, String feed, Db db, long seed) {
    this.name = name;
    this.feed = feed;
    this.db = db;
    proxy = new TcpProxy(db);
    writerSeeds = new Random(seed);
    Sales.createTable(db);
    Sales.enableCdc(db);
    db.execute(Sales.insertMany(1, Deployment.ROWS, 50));
  }

  void startWriter() {
    writer = SalesWriter.transfers(db, Deployment.ROWS, writerSeeds.nextLong());
  }

  Background writer() {
    return writer;
  }

  /** A mark that has reached this covers every commit so far. */
  String logEnd() {
    String text = db.value("SELECT log_end_lsn FROM sys.dm_db_log_stats(DB_ID())");
    return "0X" + text.trim().replace(":", "").toUpperCase(Locale.ROOT);
  }

  @Override
  public void close() {
    try (proxy) {
      if (writer != null) {
        writer.stop();
      }
    }
  }
}
