package io.tidemark.protocol;

import java.util.function.Supplier;

/**
 * All that a run reads from and writes to.
 *
 * @param sources opens a connection to the source, which its user closes
 */
public record Ports(
    Supplier<Source> sources,
    Warehouse warehouse,
    Output output,
    Clock clock,
    Tasks tasks,
    RebuildWatcher watcher) {}
