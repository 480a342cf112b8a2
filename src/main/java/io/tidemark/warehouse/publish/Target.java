package io.tidemark.warehouse.publish;

import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.FactStore;

/** A fact of the run, and the tables that its rows go to. */
record Target(StoredFact fact, FactStore tables) {
  /** A fact that is not live takes no changes, even those of a staging table that it shares. */
  boolean isLive() {
    return fact.state() == StoredFact.State.LIVE;
  }
}
