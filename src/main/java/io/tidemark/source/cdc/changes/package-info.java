/** Reads the history of rows, for the archive and {@code tidemark changes}. */
package io.tidemark.source.cdc.changes;
