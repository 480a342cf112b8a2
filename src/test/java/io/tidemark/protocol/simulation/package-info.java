/** Runs the real protocol on one thread, against fake databases and a fake Flink. */
package io.tidemark.protocol.simulation;
