package io.tidemark.warehouse.install;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.config.Sources;
import io.tidemark.ir.FactEdit;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.ViewDialect;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.HistoryTable;
import io.tidemark.warehouse.fact.Visibility;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@code _History} in step with its fact. Users store its ids, so once it has a row, nothing
 * here drops it or makes it anew.
 *
 * @param stored null for a new fact
 */
record HistoryDdl(
    Sql sql, Script script, FactEdit edit, ColumnPlan columns, @Nullable StoredFact stored) {
  /**
   * The history table, if it exists and stays. If the key has changed and the table is empty, this
   * adds its removal to the script.
   */
  Optional<TableShape> kept() throws SQLException {
    boolean hadKey = stored != null && edit.before().plan().hasKey();
    if (!hadKey && !edit.now().plan().hasKey()) {
      return Optional.empty();
    }
    TableName name = StoredFact.historyOf(edit.now().table());
    TableShape table = TableShape.find(sql, name).orElse(null);
    if (table == null) {
      if (hadKey && requireNonNull(stored).standing().loaded() != null) {
        throw new TidemarkException(
            ErrorCode.WAREHOUSE_ALTERED,
            "%s is gone, and the source cannot give its versions again. Nothing was changed. Restore it, or run `tidemark drop --fact %s --with-facts` to start afresh."
                .formatted(name, edit.now().table()));
      }
      return Optional.empty();
    } else if (!hadKey) {
      // An empty table is accepted: a refusal may have asked the user to create and protect it.
      if (table.find(HistoryTable.ID).isEmpty() || table.hasRows(sql)) {
        throw new TidemarkException(
            ErrorCode.CHECK_FAILED,
            "`key` needs the name %s, which is taken. Rename that table.".formatted(name));
      }
      return Optional.of(table);
    }
    return hasSameKey() ? Optional.of(table) : without(table);
  }

  /**
   * A key column that is displaced by one of another type counts as a new key, since the old
   * versions' values would move to the renamed column.
   */
  private boolean hasSameKey() {
    return stored != null
        && edit.now().plan().hasKey(edit.before().plan().keyNames())
        && edit.stored().plan().keyNames().stream()
            .noneMatch(name -> columns.displaced().stream().anyMatch(name::equalsIgnoreCase));
  }

  private Optional<TableShape> without(TableShape table) throws SQLException {
    if (table.hasRows(sql)) {
      throw new TidemarkException(
          ErrorCode.DEFINITION_CHANGED,
          "%s has versions by the key %s, so its key can neither change nor go. Nothing was changed. Give the fact a new table. If the column only has a new name, write that in `renamed`."
              .formatted(
                  StoredFact.historyOf(edit.now().table()),
                  String.join(", ", edit.before().plan().keyNames())));
    }
    script.addAll(new Visibility(sql, new FactTable(edit.before(), table)).guardOfScript());
    script.addAll(ViewDialect.of(sql.dialect()).dropTable(sql.dialect(), table.name()));
    return Optional.empty();
  }

  /** Adds the change to the script, with the index by which a publish finds a key's versions. */
  void apply(FactDdl.Change change, boolean exists, boolean bySource) {
    TableShape shape = change.shape();
    String index = shape.indexName("Tidemark_Key_");
    boolean reindexed =
        !exists
            || !hasSameKey()
            || !change.retyped().isEmpty()
            || requireNonNull(stored).settings().bySource() != bySource;
    if (reindexed && exists) {
      script.add(script.setup().dropIndex(shape, index));
    }
    script.addAll(change.statements());
    if (reindexed) {
      String columns =
          Stream.of(
                  edit.now().plan().keyNames(), Sources.columns(bySource), List.of(HistoryTable.TO))
              .flatMap(List::stream)
              .map(shape::quoted)
              .collect(joining(", "));
      script.add("CREATE INDEX %s ON %s (%s)".formatted(index, shape.quoted(), columns));
    }
  }
}
