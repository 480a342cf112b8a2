package io.tidemark.source.plan;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.Assumed;
import io.tidemark.model.Changelog;
import io.tidemark.model.Findings;
import io.tidemark.source.cdc.BlindSpots;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.sql.Names;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Refuses a table whose change rows can differ from what a scan of it shows. A load would add one
 * value, and a later delete would subtract another.
 */
record BlindSpotCheck(SourceTable table, Assumed assumed, Findings findings) {

  /** Checks the columns that facts use. The key's columns count too, since a scan reads them. */
  void run(Collection<SourceColumn> used) {
    BlindSpots spots = table.blindSpots();
    rowFilter(spots.rowFilter());
    unfilled(
        doubtful(
            used.stream().filter(SourceColumn::nullable), spots.unfilled(), assumed.realNulls()),
        spots.unfilledIsGuess());
    Stream<SourceColumn> read =
        Stream.concat(used.stream(), table.columns().stream().filter(table::isKey));
    foreignText(doubtful(read, spots.foreignText(), assumed.asciiOnly()));
  }

  private void rowFilter(BlindSpots.RowFilter filter) {
    if (filter == BlindSpots.RowFilter.NONE || assumed.exempt()) {
      return;
    }
    String problem =
        filter == BlindSpots.RowFilter.APPLIES
            ? "Row-level security filters %s, but not its changes. A load would miss rows whose"
                + " deletes are then subtracted. Let the policy pass every row for this login."
            : "This login cannot see whether row-level security hides rows of %s from it. That"
                + " takes VIEW DEFINITION on the database, which `tidemark enable` grants.";
    refuse(
        problem.formatted(table.name()),
        "the login sees every row",
        Assumed.EXEMPT + ": true",
        Changelog.step("Row-level security is refused"));
  }

  /**
   * Refuses columns for which CDC records NULL in place of a default. Only nullable ones get here:
   * in a NOT NULL column the job recognizes such a NULL, and stops.
   */
  private void unfilled(List<String> columns, boolean isGuess) {
    if (columns.isEmpty()) {
      return;
    }
    String problem =
        isGuess
            ? "%s of %s allows NULL and has a default. If that was added for the existing rows, CDC"
                + " records NULL for them. To tell, this login needs SELECT on"
                + " sys.system_internals_partition_columns, which `tidemark enable` grants where"
                + " it can."
            : "%s of %s was added with a default for the existing rows. CDC records NULL for those,"
                + " which cannot be told from a real NULL. "
                + SourceColumn.ALTER_WITHOUT_CDC;
    refuse(
        problem.formatted(String.join(", ", columns), table.name()),
        "every row stores its own value",
        Assumed.REAL_NULLS + ": " + list(columns),
        Changelog.step("Columns that CDC can record wrongly are refused"));
  }

  private void foreignText(List<String> columns) {
    if (columns.isEmpty()) {
      return;
    }
    refuse(
        "%s of %s has another code page than the database, so CDC can corrupt its characters beyond ASCII. Change its type to nvarchar. %s"
            .formatted(String.join(", ", columns), table.name(), SourceColumn.ALTER_WITHOUT_CDC),
        "it only ever holds ASCII",
        Assumed.ASCII_ONLY + ": " + list(columns),
        Changelog.step("Columns that CDC can record wrongly are refused"));
  }

  private static List<String> doubtful(
      Stream<SourceColumn> read, List<Integer> ids, List<String> vouchedFor) {
    return read.filter(column -> ids.contains(column.id()))
        .map(SourceColumn::name)
        .filter(name -> vouchedFor.stream().noneMatch(name::equalsIgnoreCase))
        .distinct()
        .toList();
  }

  private void refuse(String problem, String knowledge, String entry, String step) {
    findings.problem(
        "%s\nIf you know that %s, say so in the pipeline file:\n  assume: {%s: {%s}}\n%s"
            .formatted(problem, knowledge, yaml(Names.typed(assumed.table())), entry, step));
  }

  private static String list(List<String> columns) {
    return columns.stream().map(name -> yaml(Names.typed(name))).collect(joining(", ", "[", "]"));
  }

  private static String yaml(String typed) {
    return typed.matches("[\\w.]+") ? typed : "'" + typed.replace("'", "''") + "'";
  }
}
