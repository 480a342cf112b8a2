package io.tidemark.warehouse.install;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.fact.FactTable;
import java.sql.SQLException;
import java.util.Optional;

/** Works out the script, often empty, that lets a fact be closed. It only reads. */
public final class ClosePlanner {
  private ClosePlanner() {}

  public static Script plan(Sql sql, StoredFact fact) throws SQLException {
    Script script = new Script(sql);
    if (Definitions.countClosed(sql, fact.table()) == 0) {
      TableName name = StoredFact.afterCloseOf(fact.table());
      Optional<TableShape> existing = TableShape.find(sql, name);
      if (existing.isPresent()
          && (existing.get().hasRows(sql) || existing.get().find(AuditTable.ID).isEmpty())) {
        throw new TidemarkException(
            ErrorCode.CHECK_FAILED,
            "A close needs the name %s, which is taken. Nothing was closed. Rename that table."
                .formatted(name));
      }
      FactTable table = FactTable.of(sql, fact);
      FactDdl.Change change =
          new FactDdl(
                  script,
                  sql.dialect(),
                  fact.definition(),
                  ColumnPlan.NONE,
                  fact.source(),
                  fact.settings().version() > 1)
              .withColumnsOf(fact.held().stream().map(StoredFact.Past::version).toList())
              .ofAfterClose(existing, table);
      script.addAll(new Protection(sql, table).firstOf(change, existing.isPresent()).statements());
    }
    return script;
  }
}
