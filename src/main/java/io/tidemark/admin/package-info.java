/** The work of the commands that change a pipeline, and the upkeep that a job does by itself. */
package io.tidemark.admin;
