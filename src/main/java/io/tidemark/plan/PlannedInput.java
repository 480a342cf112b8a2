package io.tidemark.plan;

import io.tidemark.cdc.InputQuery;
import io.tidemark.cdc.SourceTable;

/** One input of a fact: the query that gives its rows, and the staging table that takes them. */
public record PlannedInput(int fact, int staging, InputQuery query) {
  public SourceTable table() {
    return query.table();
  }
}
