/** Adapts the protocol to Flink's source, window, sink and state. */
package io.tidemark.flink;
