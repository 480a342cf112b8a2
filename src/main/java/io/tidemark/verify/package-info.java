/** Compares the source with the facts. */
package io.tidemark.verify;
