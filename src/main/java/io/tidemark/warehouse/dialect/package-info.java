/** Every difference between warehouses, and the tables and queries that a dialect is handed. */
package io.tidemark.warehouse.dialect;
