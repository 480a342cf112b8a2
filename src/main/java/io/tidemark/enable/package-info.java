/** The script that prepares a source. */
package io.tidemark.enable;
