package io.tidemark.source.plan;

import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.SourceTable;

/** One input of a fact: the query that gives its rows, and the staging table that takes them. */
public record PlannedInput(int fact, int staging, InputQuery query) {
  public SourceTable table() {
    return query.table();
  }
}
