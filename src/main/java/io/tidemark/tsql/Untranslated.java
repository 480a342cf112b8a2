package io.tidemark.tsql;

import io.tidemark.ir.Expr;
import io.tidemark.sql.Refused;

/** Valid T-SQL that has no translation for PostgreSQL. */
public final class Untranslated extends Refused {
  private static final long serialVersionUID = 1L;

  private final String what;

  Untranslated(Expr where, String what) {
    super(
        where.at(),
        "The sandbox does not translate "
            + what
            + ". SQL Server runs it as it is; to try the rest here, leave it out.");
    this.what = what;
  }

  String what() {
    return what;
  }
}
