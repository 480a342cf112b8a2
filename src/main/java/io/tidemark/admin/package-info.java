/** The commands that change a pipeline: init, adopt, resync and cleanup. */
package io.tidemark.admin;
