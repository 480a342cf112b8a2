/** The protocol's source, over JDBC. */
package io.tidemark.source.read;
