package io.tidemark.verify;

import io.tidemark.model.TableName;
import org.jspecify.annotations.Nullable;

/**
 * How one hidden table compares with the source table whose totals it holds.
 *
 * @param source null for a layer's table, which is compared with the hidden tables below it
 * @param purged how many further keys differ but are no drift, since no open key uses them
 */
public record HiddenOutcome(
    String name, @Nullable TableName source, Difference.Counts counts, long purged) {}
