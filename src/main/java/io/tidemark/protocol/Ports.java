package io.tidemark.protocol;

import io.tidemark.model.Lsn;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * All that a run reads from and writes to.
 *
 * @param sources opens a connection to the source, which its user closes
 * @param nettings opens a netting for the first load, which must close it
 * @param exactAmong compares live facts with the source by sums, at a mark that has reached the
 *     given position, and returns those that are exact
 */
public record Ports(
    Supplier<Source> sources,
    Warehouse warehouse,
    Output output,
    Clock clock,
    Tasks tasks,
    RebuildWatcher watcher,
    Supplier<WholeNetting> nettings,
    BiFunction<Set<Integer>, Lsn, Set<Integer>> exactAmong) {}
