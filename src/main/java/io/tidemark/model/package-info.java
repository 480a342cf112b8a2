/** Values that every other package shares: LSNs, keys, increments, types and errors. */
package io.tidemark.model;
