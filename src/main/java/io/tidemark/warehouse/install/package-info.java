/** Creates and migrates tables and views. */
package io.tidemark.warehouse.install;
