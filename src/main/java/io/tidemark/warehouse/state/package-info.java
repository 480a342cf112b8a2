/** The names and columns of the tables in which changes are staged and a join's inputs are kept. */
package io.tidemark.warehouse.state;
