/** Runs a T-SQL script in a sandbox. */
package io.tidemark.load;
