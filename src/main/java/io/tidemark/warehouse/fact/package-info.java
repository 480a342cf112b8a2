/** The SQL that reads and appends to a fact's own tables. */
package io.tidemark.warehouse.fact;
