/**
 * Compiles a query to the work of the source, the publish and the views. {@link
 * io.tidemark.compile.QueryCompiler} has the steps.
 */
package io.tidemark.compile;
