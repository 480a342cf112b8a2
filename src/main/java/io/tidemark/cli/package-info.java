/** The command line. */
package io.tidemark.cli;
