package io.tidemark.load;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.source.plan.Translation;
import java.sql.SQLException;

/** What the statements of one script share. */
final class Loading {
  final Sql sql;
  final LeftOut leftOut = new LeftOut();
  String dateOrder = "mdy";
  private Translation translation;

  Loading(Sql sql) {
    this.sql = sql;
    this.translation = new Translation(sql);
  }

  Translation translation() {
    return translation;
  }

  Assignment to(TableName table) {
    return new Assignment(translation, translation.table(table), dateOrder);
  }

  /** {@code table} is a quoted name, as {@link SandboxNames#table} gives it. */
  boolean exists(String table) throws SQLException {
    return sql.number("SELECT COUNT(to_regclass(?))", table) > 0;
  }

  void alter(TableName table, String change) throws SQLException {
    define("ALTER TABLE " + SandboxNames.table(table) + " " + change);
  }

  /** Runs a statement that changes the catalog. */
  void define(String statement) throws SQLException {
    sql.execute(statement);
    translation = new Translation(sql);
  }
}
