package io.tidemark.protocol.simulation;

import io.tidemark.model.Batch;
import io.tidemark.model.Row;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Netting;
import io.tidemark.protocol.WholeNetting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.ObjIntConsumer;

final class NettingInMemory implements WholeNetting {
  private final Netting netting = new Netting();

  @Override
  public void add(Batch batch) {
    netting.add(batch);
  }

  @Override
  public void drain(ObjIntConsumer<Collection<Row>> part) {
    for (StreamItem item : netting.netted()) {
      Batch batch = (Batch) item;
      List<Row> rows = new ArrayList<>();
      batch.rows().forEach(rows::add);
      part.accept(rows, batch.staging());
    }
  }

  @Override
  public void close() {}
}
