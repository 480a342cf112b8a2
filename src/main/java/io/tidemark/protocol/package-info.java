/**
 * Every decision that keeps the facts exact, and no I/O. {@link io.tidemark.protocol.ReadLoop}
 * reads, {@link io.tidemark.protocol.Publisher} publishes, and {@link io.tidemark.protocol.Ports}
 * lists what they talk to.
 */
package io.tidemark.protocol;
