package io.tidemark.warehouse.publish;

import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.FactStore;

/** A fact of the run, and the tables that its rows go to. */
record Target(StoredFact fact, FactStore tables) {
  /** Otherwise the changes of a table that it shares are not meant for it. */
  boolean isLive() {
    return fact.state() == StoredFact.State.LIVE;
  }
}
