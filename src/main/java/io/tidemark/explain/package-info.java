/** Prints a fact's plan for people. */
package io.tidemark.explain;
