/** Values that every other package shares: LSNs, keys, increments, definitions and errors. */
package io.tidemark.model;
