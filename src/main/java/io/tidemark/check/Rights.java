package io.tidemark.check;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Asks what the login may do without doing it, and words the grants that it lacks. */
record Rights(Sql sql) {
  /**
   * One server's queries for rights, and the text of its schema grants up to the schema's name.
   *
   * @param closedSchemas lists the schemas in which the login may not create tables
   * @param useSchema null if rights on tables need no right on their schema
   */
  record Spelling(
      String hasOnTable,
      String hasOnDatabase,
      String closedSchemas,
      String createInSchema,
      @Nullable String useSchema) {}

  private Spelling spelling() {
    return CheckDialect.of(sql.dialect()).rights();
  }

  /** Those of the rights that the login lacks on a table, named as the catalog has it. */
  List<String> missing(TableName table, List<String> rights) throws SQLException {
    List<String> missing = new ArrayList<>();
    for (String right : rights) {
      if (sql.number(spelling().hasOnTable(), sql.dialect().quote(table), right) == 0) {
        missing.add(right);
      }
    }
    return missing;
  }

  List<String> missingOnDatabase(List<String> rights) throws SQLException {
    List<String> missing = new ArrayList<>();
    for (String right : rights) {
      if (sql.number(spelling().hasOnDatabase(), right) == 0) {
        missing.add(right);
      }
    }
    return missing;
  }

  /** The grants that the login lacks to create tables in those of the schemas that exist. */
  List<String> grantsToCreateIn(List<String> schemas) throws SQLException {
    List<String> grants = new ArrayList<>();
    for (String schema : sql.list(spelling().closedSchemas(), row -> row.getString(1))) {
      if (schemas.stream().anyMatch(schema::equalsIgnoreCase)) {
        grants.add(grant(spelling().createInSchema() + sql.dialect().quote(schema)));
      }
    }
    return grants;
  }

  /** For tables of one schema. */
  String grantsToRead(List<TableName> tables) throws SQLException {
    StringJoiner grants = new StringJoiner(" ", grantToUse(tables.get(0).schema()), "");
    for (TableName table : tables) {
      grants.add(grant(table, List.of("SELECT")));
    }
    return grants.toString();
  }

  private String grantToUse(String schema) throws SQLException {
    String use = spelling().useSchema();
    return use == null ? "" : grant(use + sql.dialect().quote(schema)) + " ";
  }

  String grant(TableName table, List<String> rights) throws SQLException {
    return grant(String.join(", ", rights) + " ON " + sql.dialect().quote(table));
  }

  String grant(String what) throws SQLException {
    String user = sql.first("SELECT CURRENT_USER", row -> row.getString(1)).orElseThrow();
    return "GRANT " + what + " TO " + sql.dialect().quote(user) + ";";
  }
}
