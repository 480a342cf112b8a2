/** Gives the protocol its threads, its clock and its connections. */
package io.tidemark.run;
