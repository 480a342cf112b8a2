/** Binds a pipeline file to the source's catalog. */
package io.tidemark.source.plan;
