package io.tidemark.sql;

import io.tidemark.model.TableName;

/** Names as a user would type them, so that {@link Names} reads them back. */
public final class Typed {
  private Typed() {}

  public static String table(TableName table) {
    return name(table.schema()) + "." + name(table.name());
  }

  public static String name(String name) {
    return name.matches("\\w+") ? name : Names.bracket(name);
  }
}
