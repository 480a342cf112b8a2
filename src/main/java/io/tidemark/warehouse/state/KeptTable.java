package io.tidemark.warehouse.state;

import io.tidemark.model.TableName;

/**
 * The tables that the warehouse keeps under one id: an input's staging table and perhaps its hidden
 * table, or one hidden table of a layer. Several facts may use them.
 */
public record KeptTable(int id, StagingTable.Layout layout) {
  /** Call it only for an input. A layer has no staging table. */
  public StagingTable staging() {
    return new StagingTable(id, layout);
  }

  /** Call it only if the layout is {@linkplain StagingTable.Layout#hidden hidden}. */
  public HiddenTable hidden() {
    return layout.named(new TableName("tidemark", "Hidden_" + id));
  }
}
