package io.tidemark.warehouse.publish;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Faults;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Row;
import io.tidemark.model.StagedRows;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.PendingResync;
import io.tidemark.protocol.Publication;
import io.tidemark.protocol.Published;
import io.tidemark.protocol.Warehouse;
import io.tidemark.protocol.Writer;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.Resyncs;
import io.tidemark.warehouse.control.Siblings;
import io.tidemark.warehouse.dialect.UnstorableValue;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.fact.FactErrors;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** The protocol's warehouse, over one JDBC connection. For one thread at a time. */
public final class JdbcWarehouse implements Warehouse {

  private final Database database;
  private final FeedConfig config;
  private final RunTables tables;

  public JdbcWarehouse(Database database, FeedConfig config) {
    this.database = database;
    this.config = config;
    this.tables = new RunTables(config);
  }

  @Override
  public <T> T transaction(Function<Locked, T> work) {
    Attempt first = new Attempt(false);
    try {
      return transaction(work, first);
    } catch (TidemarkException e) {
      if (!first.hasSubject() || !isRefusedRow(e)) {
        throw e;
      }
      // The server's error may name no column, and the rows that a join has derived were rolled
      // back with the transaction. So the publish is repeated, and this time looks for the column.
      return transaction(work, new Attempt(true));
    }
  }

  private static boolean isRefusedRow(TidemarkException error) {
    return error.getCause() instanceof SQLException fault
        && (Faults.isOverflow(fault) || Faults.breaksConstraint(fault));
  }

  private <T> T transaction(Function<Locked, T> work, Attempt attempt) {
    return attempt.run(
        () ->
            database.transaction(
                sql -> work.apply(new LockedPipeline(sql, config, tables, attempt))));
  }

  @Override
  public Published published() {
    return database.call(sql -> new PipelineRow(sql, config.name()).read());
  }

  @Override
  public List<Writer> writers(String id) {
    return database.call(sql -> new LeaseTable(sql, config.name()).currentAnd(id));
  }

  @Override
  public boolean beat(long run) {
    return database.call(sql -> new LeaseTable(sql, config.name()).beat(run));
  }

  @Override
  public Set<Integer> closingFacts() {
    return database.call(sql -> new Definitions(sql, config.name()).closing());
  }

  @Override
  public List<PendingResync> pendingResyncs() {
    return database.call(
        sql ->
            new Resyncs(sql, config.name())
                .pending().stream().map(Resyncs.Request::pending).toList());
  }

  @Override
  public void release(long run) {
    database.run(sql -> new LeaseTable(sql, config.name()).release(run));
  }

  @Override
  public void giveUp(long request, String error) {
    database.run(
        sql -> {
          new Resyncs(sql, config.name()).giveUp(request, error);
          new Siblings(sql, config).endLoad();
        });
  }

  @Override
  public boolean claimLoad(long run, int limit) {
    Database.Work<Boolean> hasRoom = sql -> new Siblings(sql, config).hasRoomToLoad(limit);
    // Asked first without the lock, so that sources that wait do not hold up those that publish.
    return database.call(hasRoom)
        && database.transaction(
            sql -> {
              Siblings siblings = new Siblings(sql, config);
              siblings.takeTurn();
              return hasRoom.on(sql) && siblings.claimLoad(run);
            });
  }

  @Override
  public boolean stage(IncrementId increment, int staging, List<Row> rows) {
    StagingTable table =
        database.call(sql -> tables.staging(sql, increment.run())).get(Math.abs(staging));
    if (table == null) {
      return false;
    }
    return FactErrors.naming(
        tables.ownerOf(table), () -> stage(increment, table, StagingTable.newBatch(staging), rows));
  }

  /** Every retry uses the same batch number, so that the rows count once. */
  private boolean stage(IncrementId increment, StagingTable table, long batch, List<Row> rows) {
    AtomicBoolean tried = new AtomicBoolean();
    try {
      database.runTransaction(
          sql -> dialect().stage(sql, table, increment, batch, rows, tried.getAndSet(true)));
    } catch (UnstorableValue e) {
      throw tables
          .factOf(table)
          .map(fact -> e.in(fact.definition().inputs().get(fact.stagingTables().indexOf(table))))
          .orElseGet(() -> e.in(table));
    }
    return true;
  }

  @Override
  public void unstage(Publication publication) {
    Attempt attempt = new Attempt(false);
    attempt.run(() -> database.call(sql -> unstage(sql, publication, attempt)));
  }

  private boolean unstage(Sql sql, Publication publication, Attempt attempt) throws SQLException {
    long run = publication.first().id().run();
    for (StagingTable table : tables.staging(sql, run).values()) {
      if (publication.rows(table.id()) + publication.rows(StagedRows.purgesOf(table.id())) > 0) {
        attempt.turnTo(tables.ownerOf(table));
        deleteAll(sql, table, StagingTable.rowsOf(publication));
      }
    }
    attempt.leave();
    for (long number : publication.abandoned()) {
      // Read again, since a fact that is not in the job's file may have been dropped meanwhile.
      for (StagingTable table : new Definitions(sql, config.name()).stagingTables().values()) {
        deleteAll(sql, table, StagingTable.rowsOf(new IncrementId(run, number), number));
      }
    }
    tables.hidden().reclaim(sql.withTimeout(config.tuning().scanTimeout()));
    return true;
  }

  private void deleteAll(Sql sql, StagingTable table, Fragment condition) throws SQLException {
    while (dialect().unstageSome(sql, table, condition)) {
      // In steps, since SQL Server would lock the whole table for one large delete.
    }
  }

  @Override
  public Set<Long> stagedRuns() {
    return database.call(
        sql -> {
          Set<Long> runs = new TreeSet<>();
          for (StagingTable table : new Definitions(sql, config.name()).stagingTables().values()) {
            // One seek for each run, where DISTINCT would read every row. No run has the number 0.
            String next = "SELECT MIN(Run) FROM " + table.name() + " WHERE Run > ?";
            for (long run = sql.number(next, 0L); run != 0; run = sql.number(next, run)) {
              runs.add(run);
            }
          }
          return runs;
        });
  }

  @Override
  public boolean unstageSome(long run) {
    return database.call(
        sql -> {
          boolean more = false;
          for (StagingTable table : new Definitions(sql, config.name()).stagingTables().values()) {
            more |= dialect().unstageSome(sql, table, Fragment.of("Run = %s", run));
          }
          return more;
        });
  }

  private WarehouseDialect dialect() {
    return WarehouseDialect.of(database.dialect());
  }
}
