/** The shop that {@code tidemark demo} runs. */
package io.tidemark.cli.demo;
