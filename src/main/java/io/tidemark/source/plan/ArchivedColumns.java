package io.tidemark.source.plan;

import io.tidemark.config.ArchivedTable;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.sql.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the archive takes of one captured table. */
record ArchivedColumns(SourceTable table, ArchivedTable entry) {

  /** The instances to read it through, best first. */
  List<CaptureInstance> instances() {
    return entry.columns() == null ? table.instancesForRows() : table.instancesPreferring(listed());
  }

  List<SourceColumn> read() {
    return instances().get(0).capturedOf(table).stream()
        .filter(column -> entry.includes(column.name()))
        .toList();
  }

  /**
   * Whether the table has the columns that the file lists. If not, it adds the reasons to the
   * findings.
   */
  boolean fit(Findings findings) {
    if (entry.columns() == null) {
      return true;
    }
    List<String> problems = new ArrayList<>();
    entry.columns().forEach(name -> whyUnusable(name).ifPresent(problems::add));
    // The key is archived in RowKey in any case, so a list that leaves it out would mislead.
    table.columns().stream()
        .filter(column -> table.isKey(column) && !entry.includes(column.name()))
        .forEach(
            key ->
                problems.add(
                    "%s is part of the table's key, which every archived change has. Add it to `columns`."
                        .formatted(key.name())));
    problems.forEach(
        problem ->
            findings.problem(
                ErrorCode.BAD_PIPELINE, "The archive of %s: %s".formatted(entry.table(), problem)));
    if (problems.isEmpty() && table.instancesWith(listed()).isEmpty()) {
      findings.problem(
          ErrorCode.CAPTURE_MISSING,
          "No capture instance of %s has all the columns that its archive lists. `tidemark enable` prints the SQL that adds one."
              .formatted(entry.table()));
      return false;
    }
    return problems.isEmpty();
  }

  private Optional<String> whyUnusable(String name) {
    Optional<SourceColumn> column = table.column(name);
    if (column.isPresent()) {
      return column
          .filter(SourceColumn::computed)
          .map(
              any ->
                  name
                      + " is a computed column, which CDC records as NULL. List the columns of its"
                      + " formula.");
    }
    List<String> known = table.columns().stream().map(SourceColumn::name).toList();
    return Optional.of(
        "the table has no column %s. %s"
            .formatted(name, Names.didYouMean(name, known, "Take it out of `columns`.")));
  }

  private List<SourceColumn> listed() {
    return table.columns().stream().filter(column -> entry.includes(column.name())).toList();
  }
}
