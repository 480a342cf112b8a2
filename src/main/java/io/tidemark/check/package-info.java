/** Finds what would stop a job, before it runs. */
package io.tidemark.check;
