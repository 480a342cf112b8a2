package io.tidemark.protocol;

import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * All that a run reads from and writes to.
 *
 * @param sources opens a connection to the source, which its user closes
 * @param nettings opens one for a rebuild, which closes it
 * @param exactAmong those of some live facts that a quick comparison shows to equal the source
 */
public record Ports(
    Supplier<Source> sources,
    Warehouse warehouse,
    Output output,
    Clock clock,
    Tasks tasks,
    RebuildWatcher watcher,
    Supplier<WholeNetting> nettings,
    UnaryOperator<Set<Integer>> exactAmong) {}
