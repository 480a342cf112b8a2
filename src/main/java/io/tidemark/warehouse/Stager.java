package io.tidemark.warehouse;

import io.tidemark.jdbc.Database;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;

/** Phase one: makes rows durable in a staging table, where no reader looks. */
public final class Stager {
  private final Database warehouse;
  private final String pipeline;
  private final Map<Long, Map<Integer, Stage>> stagesByRun = new HashMap<>();

  public Stager(Database warehouse, String pipeline) {
    this.warehouse = warehouse;
    this.pipeline = pipeline;
  }

  /**
   * Returns false, and stages nothing, for a run that has been replaced and so can never publish.
   * Such rows come from restored windows, and may have the shape of an older definition.
   */
  public boolean stage(IncrementId increment, int input, List<Row> rows) {
    Stage stage = stagesByRun.computeIfAbsent(increment.run(), this::stagesOf).get(input);
    if (stage == null) {
      return false;
    }
    long batch = ThreadLocalRandom.current().nextLong();
    AtomicBoolean tried = new AtomicBoolean();
    try {
      warehouse.runTransaction(
          sql ->
              WarehouseDialect.of(sql.dialect())
                  .stage(sql, stage, increment, batch, rows, tried.getAndSet(true)));
    } catch (UnstorableText e) {
      throw e.explain(stage, warehouse.call(sql -> new Definitions(sql, pipeline).facts()));
    }

    return true;
  }

  private Map<Integer, Stage> stagesOf(long run) {
    return warehouse.call(
        sql ->
            new PipelineRow(sql, pipeline).read().run() == run
                ? new Definitions(sql, pipeline).stages()
                : Map.of());
  }
}
