package io.tidemark.source.cdc;

import io.tidemark.jdbc.Dialect;
import io.tidemark.model.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that inputs are evaluated over, and the sign that each one's measures get. */
public record Rows(String from, String negatedWhen, List<? extends @Nullable Object> parameters) {
  public static final String NEVER = "1 = 0";
  public static final String ALWAYS = "1 = 1";

  public static Rows of(Dialect dialect, TableName table) {
    return new Rows(dialect.quote(table), NEVER, List.of());
  }
}
