package io.tidemark.warehouse.install;

import io.tidemark.ir.FactEdit;
import io.tidemark.ir.Lineage;
import io.tidemark.ir.Version;
import io.tidemark.jdbc.Sql;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.VersionTable;
import io.tidemark.warehouse.dialect.TableShape;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Works out the versions that a fact has after an edit.
 *
 * @param newest the number of the version that the file defines
 * @param before the earlier versions, with the names that their columns have before the script runs
 * @param past the same versions, with the names that they have afterwards
 * @param begins whether the edit begins a new version, so that the script adds the last of those
 */
record VersionPlan(
    int newest, List<Version> before, List<Version> past, boolean begins, ColumnPlan columns) {
  /** The first of {@code ofEachSource} has the definition that the tables were last set up for. */
  static VersionPlan of(
      Sql sql, FactEdit edit, List<StoredFact> ofEachSource, Optional<TableShape> table)
      throws SQLException {
    if (ofEachSource.isEmpty() || table.isEmpty()) {
      return new VersionPlan(1, List.of(), List.of(), false, ColumnPlan.NONE);
    }
    Map<Integer, Version> known = new TreeMap<>();
    ofEachSource.stream()
        .flatMap(each -> each.past().stream())
        .forEach(each -> known.putIfAbsent(each.version().number(), each.version()));
    Version last = ofEachSource.get(0).newest();
    boolean begins = !edit.changes().isEmpty() && hasBeenRead(sql, ofEachSource, table.get());
    if (begins) {
      known.put(last.number(), last);
    }
    List<Version> before = new Lineage(List.copyOf(known.values())).after(edit).past();
    ColumnPlan columns =
        ColumnPlan.of(sql, edit, before, table.get(), begins && last.number() == 1);
    return new VersionPlan(
        last.number() + (begins ? 1 : 0),
        before,
        before.stream().map(version -> version.withStored(columns::newName)).toList(),
        begins,
        columns);
  }

  /**
   * Whether the stored definition has ever been in force. If not, an edit replaces it and begins no
   * new version.
   */
  private static boolean hasBeenRead(Sql sql, List<StoredFact> ofEachSource, TableShape table)
      throws SQLException {
    for (StoredFact each : ofEachSource) {
      if (each.past().stream().allMatch(version -> version.replaced() != null)
          && (each.standing().loaded() != null || table.hasRows(sql))) {
        return true;
      }
    }
    return false;
  }

  /** The numbers of the earlier versions that may have totals of a source. */
  List<Integer> heldBy(StoredFact source) {
    return Stream.concat(
            source.held().stream().map(each -> each.version().number()),
            begins ? Stream.of(newest - 1) : Stream.empty())
        .toList();
  }

  /** The statements that store them for one source. */
  List<String> statementsFor(Sql sql, StoredFact source) {
    if (past.isEmpty()) {
      return source.past().isEmpty()
          ? List.of()
          : List.of("DELETE FROM tidemark.FactVersion WHERE FactID = " + source.id());
    }
    VersionTable table = new VersionTable(sql, source.id());
    List<String> statements = new ArrayList<>();
    for (Version version : past) {
      if (begins && version.number() == newest - 1) {
        statements.add(table.insert(version));
      } else if (source.past().stream()
          .map(StoredFact.Past::version)
          .anyMatch(
              own -> own.number() == version.number() && !own.names().equals(version.names()))) {
        statements.add(table.updateNames(version));
      }
    }
    return statements;
  }
}
