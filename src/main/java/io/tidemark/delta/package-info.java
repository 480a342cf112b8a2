/**
 * A node's SQL, as pure functions. Given a node, the hidden tables of its inputs and their changes,
 * it writes the statements that keep those tables, the query for the node's own change, and the
 * query of its views. It runs nothing, and does not know where an input comes from.
 */
package io.tidemark.delta;
