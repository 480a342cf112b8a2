/** Stages rows and appends them to the facts: the protocol's warehouse, over JDBC. */
package io.tidemark.warehouse.publish;
