/** What a T-SQL expression means: its type, and SQL that gives its value on each server. */
package io.tidemark.tsql;
