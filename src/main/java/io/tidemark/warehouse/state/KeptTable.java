package io.tidemark.warehouse.state;

import io.tidemark.model.TableName;

/** What the warehouse keeps under one id, for an input or for a layer. Several facts may use it. */
public record KeptTable(int id, StagingTable.Layout layout) {
  /** Only an input has one. */
  public StagingTable staging() {
    return new StagingTable(id, layout);
  }

  /** Only if the layout has one. */
  public HiddenTable hidden() {
    return layout.named(new TableName("tidemark", "Hidden_" + id));
  }
}
