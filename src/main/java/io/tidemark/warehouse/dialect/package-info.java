/** Every difference between warehouses. */
package io.tidemark.warehouse.dialect;
