/** Connections, statements, timeouts, and which faults are transient. */
package io.tidemark.jdbc;
