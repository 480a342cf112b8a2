package io.tidemark.enable;

import io.tidemark.config.FactConfig;
import io.tidemark.config.FeedConfig;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.SourceViews;
import io.tidemark.source.cdc.TableUse;
import io.tidemark.sql.Names;
import io.tidemark.sql.WholeQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A source table, and what the pipeline wants captured of it.
 *
 * @param columns those that its facts and its archive name, as typed. The script adds those of
 *     their formulas.
 * @param allColumns whether all other columns are wanted too, as for the archive or a star
 */
public record WantedTable(TableName name, List<String> columns, boolean allColumns) {
  /** What SQL Server would call its capture instance. */
  String defaultInstance() {
    return name.schema() + "_" + name.name();
  }

  /**
   * The facts' tables, join parents and archived tables: each once, as the file first spells it.
   */
  public static List<WantedTable> typed(FeedConfig config, WholeQuery.Views views) {
    List<TableUse> uses = TableUse.in(config, views);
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
                name,
                columns,
                uses.stream()
                    .anyMatch(other -> other.table().matches(name) && other.columns() == null)));
      }
    }
    return tables;
  }

  /**
   * The same, spelled as in the catalog. A table that the catalog lacks stays as typed, and is
   * added to the findings as a problem.
   */
  public static List<WantedTable> spelled(FeedConfig config, Catalog catalog, Findings findings)
      throws SQLException {
    List<TableName> known = catalog.tableNames();
    List<WantedTable> tables = new ArrayList<>();
    SourceViews views = new SourceViews(catalog.sql());
    for (WantedTable table : typed(config, views)) {
      TableName typed = table.name();
      Optional<TableName> found =
          known.stream().filter(typed::matches).max(Comparator.comparing(typed::equals));
      if (found.isEmpty()) {
        String otherwise = "Check its name, and the database in source.url.";
        String reason =
            catalog
                .whyNoTable(typed)
                .orElse(
                    "The source has no table %s that this login can see. %s"
                        .formatted(typed, Names.didYouMean(typed, known, otherwise)));
        findings.problem(ErrorCode.BAD_PIPELINE, placed(config, views, typed, reason));
      }
      tables.add(new WantedTable(found.orElse(typed), table.columns(), table.allColumns()));
    }
    return tables;
  }

  /** With the line and column at which a query first names the table, if one does. */
  private static String placed(
      FeedConfig config, SourceViews views, TableName table, String message) {
    for (FactConfig fact : config.facts()) {
      for (TableUse use : TableUse.in(fact, views).toList()) {
        if (use.table().matches(table)) {
          return fact.table()
              + ": "
              + WholeQuery.of(fact.query(), views).explain(use.at(), message);
        }
      }
    }
    return message;
  }
}
