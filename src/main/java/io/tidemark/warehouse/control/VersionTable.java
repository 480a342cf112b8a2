package io.tidemark.warehouse.control;

import io.tidemark.ir.StoredForm;
import io.tidemark.ir.Version;
import io.tidemark.jdbc.Sql;
import java.sql.SQLException;
import java.util.List;

/** One source's earlier versions of a fact, in {@code tidemark.FactVersion}. */
public record VersionTable(Sql sql, int fact) {
  List<StoredFact.Past> all() throws SQLException {
    return sql.list(
        "SELECT Version, Definition, ColumnNames, ReplacedAuditID, EmptiedAuditID FROM"
            + " tidemark.FactVersion WHERE FactID = ? ORDER BY Version",
        row ->
            new StoredFact.Past(
                new Version(
                    row.getInt(1),
                    Definitions.definition(row.getString(2)),
                    Definitions.fromJson(row.getString(3), Version.Names.class)),
                row.getObject(4, Long.class),
                row.getObject(5, Long.class)),
        fact);
  }

  /** The statement that stores a version, for {@code init}'s script. */
  public String insert(Version version) {
    return "INSERT INTO tidemark.FactVersion (FactID, Version, Definition, ColumnNames) VALUES (%s, %s, %s, %s)"
        .formatted(
            fact,
            version.number(),
            sql.dialect().literal(StoredForm.write(version.definition())),
            names(version));
  }

  /** The statement that stores a version's column names, for {@code init}'s script. */
  public String updateNames(Version version) {
    return "UPDATE tidemark.FactVersion SET ColumnNames = %s WHERE FactID = %s AND Version = %s"
        .formatted(names(version), fact, version.number());
  }

  private String names(Version version) {
    return sql.dialect().literal(Definitions.toJson(version.names()));
  }

  /** Marks all versions that have been waiting for a rebuild as replaced by this one. */
  public void replace(long auditId) throws SQLException {
    sql.update(
        "UPDATE tidemark.FactVersion SET ReplacedAuditID = ? WHERE FactID = ? AND ReplacedAuditID"
            + " IS NULL",
        auditId,
        fact);
  }

  public void setEmptied(int version, long auditId) throws SQLException {
    sql.update(
        "UPDATE tidemark.FactVersion SET EmptiedAuditID = ? WHERE FactID = ? AND Version = ?",
        auditId,
        fact,
        version);
  }
}
