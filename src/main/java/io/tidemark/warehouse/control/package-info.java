/** Tidemark's own tables in the warehouse. */
package io.tidemark.warehouse.control;
