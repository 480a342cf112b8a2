/** What is done to published rows: closing, reopening and compaction. */
package io.tidemark.warehouse.history;
