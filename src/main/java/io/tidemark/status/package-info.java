/** Judges how a pipeline is doing. */
package io.tidemark.status;
