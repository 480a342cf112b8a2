package io.tidemark.protocol.simulation;

import java.util.List;

/** A fact as {@code init} has stored it. Each edit changes its measure and its staging table. */
record Definition(int fact, int edits) {
  static final List<Integer> FACTS = List.of(1, 2, 3);
  private static final int STAGING_IDS_PER_EDIT = 10;

  static int factOf(int staging) {
    return staging % STAGING_IDS_PER_EDIT;
  }

  int staging() {
    return fact + edits * STAGING_IDS_PER_EDIT;
  }

  int table() {
    return fact == 3 ? 1 : 0;
  }

  long keyOf(Sale sale) {
    return fact == 2 ? sale.product() % 2 : sale.product();
  }

  long measureOf(Sale sale) {
    return sale.amount() * (edits + 1);
  }
}
