package io.tidemark.warehouse.install;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.AccessSetupDialect;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.Visibility;
import io.tidemark.warehouse.state.WorkTables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Keeps Tidemark's other tables from showing values that the user has hidden in the fact, by
 * row-level security or masks.
 */
public record Protection(Sql sql, FactTable fact) {
  private static final String STEP = Changelog.step("Protect a fact's other tables like the fact");

  /**
   * Fails unless this login sees all of each table that has the fact's columns, and no reader sees
   * more than the fact shows.
   *
   * @param quiet whether no publish is under way
   */
  public static void require(Sql sql, StoredFact stored, boolean quiet) throws SQLException {
    FactTable fact = FactTable.of(sql, stored);
    new Visibility(sql, fact).requireWhole(stored.workTables(), quiet);

    AccessSetupDialect access = AccessSetupDialect.of(sql.dialect());
    if (stored.definition().plan().readsAcrossGroups()
        && access.hasRowSecurity(sql, fact.shape())) {
      throw new TidemarkException(
          ErrorCode.WAREHOUSE_ALTERED,
          "%s has row-level security, but its views compute each row from others too, so a reader who sees only some would get wrong values. Nothing was written. Remove the policy, and give such readers a view of your own that filters %1$s_Current."
              .formatted(stored.table()));
    }
    List<String> fixes = new ArrayList<>();
    for (TableName name : stored.copies()) {
      Optional<TableShape> copy = TableShape.find(sql, name);
      if (copy.isPresent()) {
        new Visibility(sql, fact.in(copy.get())).requireWhole(WorkTables.NONE, quiet);
        fixes.addAll(access.protectLike(sql, fact.shape(), copy.get()));
      }
    }
    fixes.addAll(new Protection(sql, fact).closeToReaders(stored.workTables()));
    if (!fixes.isEmpty()) {
      throw new TidemarkException(
          ErrorCode.WAREHOUSE_ALTERED,
          "%s has row-level security or masks, and other tables show its values without them. Nothing was written. Run this, and try again:\n%s\n%s"
              .formatted(stored.table(), listed(fixes), STEP));
    }

    TableName view = fact.shape().name().withSuffix("_Current");
    if (access.bypassesPolicies(
        sql,
        new TableName(view.schema(), WarehouseDialect.of(sql.dialect()).nameFor(view.name())),
        fact.shape())) {
      throw new TidemarkException(
          ErrorCode.NOT_INITIALIZED,
          "%s has row-level security, and %1$s_Current shows every row to its readers. Run `tidemark init`. %s"
              .formatted(stored.table(), STEP));
    }
  }

  /**
   * If the fact is protected, the statements that keep readers out of its staging and hidden
   * tables.
   */
  List<String> closeToReaders(WorkTables tables) throws SQLException {
    List<String> statements = new ArrayList<>();
    for (TableName own : tables.names()) {
      statements.addAll(
          AccessSetupDialect.of(sql.dialect()).closeToReaders(sql, fact.shape(), own));
    }
    return statements;
  }

  /**
   * Whether an existing table looks like one that the user has created because {@link #firstOf}
   * asked for it: empty, and with the fact's columns.
   */
  boolean isPrepared(TableShape table) throws SQLException {
    List<String> columns =
        fact.written().stream().filter(column -> !column.equalsIgnoreCase(AuditTable.ID)).toList();
    return table.find(AuditTable.ID).isEmpty()
        && table.columns().stream().allMatch(column -> fact.shape().find(column.name()).isPresent())
        && columns.stream().allMatch(column -> table.find(column).isPresent())
        && !table.hasRows(sql);
  }

  private void requireOn(TableShape copy, List<String> ddl) throws SQLException {
    AccessSetupDialect access = AccessSetupDialect.of(sql.dialect());
    Optional<String> grant = access.grantToSeePolicies(sql);
    if (grant.isPresent()) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "This login cannot see whether %s has a security policy, which %s would need too. Nothing was changed. Run this, and try again:\n%s\n%s"
              .formatted(
                  fact.definition().table(), copy.name(), listed(List.of(grant.get())), STEP));
    }
    List<String> fixes = access.protectLike(sql, fact.shape(), copy);
    if (!fixes.isEmpty()) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "%s has row-level security or masks, and %s would show its values without them. Nothing was changed. Run this, and try again:\n%s\n%s"
              .formatted(
                  fact.definition().table(),
                  copy.name(),
                  listed(Stream.concat(ddl.stream(), fixes.stream()).toList()),
                  STEP));
    }
  }

  /**
   * Checks the change that first puts the fact's values into another table. Fails, with the
   * statements to run, if that table would not be protected like the fact.
   *
   * @param exists whether the user has made the table
   */
  FactDdl.Change firstOf(FactDdl.Change change, boolean exists) throws SQLException {
    List<String> ddl = new ArrayList<>(change.statements());
    if (!exists) {
      ddl.addAll(
          AccessSetupDialect.of(sql.dialect()).withholdLike(sql, fact.shape(), change.shape()));
    }
    requireOn(change.shape(), ddl);
    return new FactDdl.Change(change.shape(), ddl, change.retyped(), change.displaced());
  }

  private static String listed(List<String> statements) {
    return statements.stream().map(each -> "  " + each + ";").collect(joining("\n"));
  }
}
