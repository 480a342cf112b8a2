/** Reads the SQL that users write: names, expressions and queries. */
package io.tidemark.sql;
