/** A fact's plan, from the bound query to the form that the warehouse stores. */
package io.tidemark.ir;
