package io.tidemark.enable;

import io.tidemark.cdc.TableUse;
import io.tidemark.config.PipelineConfig;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.sql.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A source table, and what the pipeline wants captured of it.
 *
 * @param columns those that its facts cannot do without, as typed
 * @param archived whether all other columns are wanted too
 */
public record WantedTable(TableName name, List<String> columns, boolean archived) {
  /** What SQL Server would call its capture instance. */
  String defaultInstance() {
    return name.schema() + "_" + name.name();
  }

  /**
   * The facts' tables, join parents and archived tables: each once, as the file first spells it.
   */
  public static List<WantedTable> typed(PipelineConfig config) {
    List<TableUse> uses = TableUse.in(config);
    List<WantedTable> tables = new ArrayList<>();
    for (TableUse use : uses) {
      TableName name = use.table();
      if (tables.stream().noneMatch(earlier -> earlier.name().matches(name))) {
        List<String> columns =
            uses.stream()
                .filter(other -> other.table().matches(name))
                .flatMap(other -> Stream.ofNullable(other.columns()).flatMap(List::stream))
                .distinct()
                .toList();
        tables.add(
            new WantedTable(
                name, columns, config.archivedTables().stream().anyMatch(name::matches)));
      }
    }
    return tables;
  }

  /** As {@code known} spells them. One that it lacks stays as typed, and is a problem. */
  public static List<WantedTable> spelled(
      PipelineConfig config, List<TableName> known, Findings findings) {
    List<WantedTable> tables = new ArrayList<>();
    for (WantedTable table : typed(config)) {
      TableName typed = table.name();
      Optional<TableName> found =
          known.stream().filter(typed::matches).max(Comparator.comparing(typed::equals));
      if (found.isEmpty()) {
        String otherwise = "Check its name, and the database in source.url.";
        findings.problem(
            ErrorCode.BAD_PIPELINE,
            "The source has no table %s that this login can see. %s"
                .formatted(typed, Names.didYouMean(typed, known, otherwise)));
      }
      tables.add(new WantedTable(found.orElse(typed), table.columns(), table.archived()));
    }
    return tables;
  }
}
