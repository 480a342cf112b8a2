/** Nets more rows than fit in memory, through temporary files. */
package io.tidemark.spill;
