package io.tidemark.protocol.simulation;

/**
 * A row of one of the source's two tables. Facts 1 and 2 read table 0, and fact 3 reads table 1.
 */
record Sale(int table, int id, int product, long amount) {}
