/**
 * Compiles a query's syntax tree to the work of the source, the publish and the views, without
 * touching a database. {@link io.tidemark.compile.Compiler} lists the passes.
 */
package io.tidemark.compile;
