/** Reads the pipeline file. */
package io.tidemark.config;
