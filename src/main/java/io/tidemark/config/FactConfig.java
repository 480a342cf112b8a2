package io.tidemark.config;

import io.tidemark.model.TableName;
import io.tidemark.sql.QueryText;
import java.io.Serializable;

/**
 * One entry of {@code facts}. An entry written with {@code from} has been turned into the
 * equivalent query.
 */
public record FactConfig(TableName table, QueryText query, FactOptions options)
    implements Serializable {}
