/** Drafts a pipeline file from the source's catalog, for {@code tidemark new}. */
package io.tidemark.draft;
