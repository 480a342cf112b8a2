/**
 * Compiles a query to the work of the source, the publish and the views. {@link
 * io.tidemark.plan.query.QueryCompiler} has the steps.
 */
package io.tidemark.plan.query;
