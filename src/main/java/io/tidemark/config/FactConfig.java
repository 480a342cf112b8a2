package io.tidemark.config;

import io.tidemark.model.TableName;
import io.tidemark.sql.QueryText;
import java.io.Serializable;

/** One entry of {@code facts}. One with {@code from} has the query that it stands for. */
public record FactConfig(TableName table, QueryText query, FactOptions options)
    implements Serializable {}
