/** Asks the source about its catalog, its log and its totals. */
package io.tidemark.source.cdc;
