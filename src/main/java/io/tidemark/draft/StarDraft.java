package io.tidemark.draft;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.DeclaredKeys;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.plan.QueryTrial;
import io.tidemark.source.plan.ViewTrial;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The facts of a new pipeline: one for a table or a view, and a dimension for each table that its
 * columns refer to. It reads only the catalog, and needs no CDC.
 *
 * @param leftOut why a table that is referred to has no dimension
 */
public record StarDraft(List<FactDraft> facts, List<String> leftOut) {
  private static final Pattern NAMES_A_THING = Pattern.compile("(?i)(name|title|description)$");

  /** What the named table is drafted as. */
  public enum Kind {
    FACT,
    DIMENSION
  }

  /** Without a kind, the table's columns decide. */
  public static StarDraft of(
      Sql source, TableName typed, FeedConfig connections, @Nullable Kind kind)
      throws SQLException {
    if (SourceDialect.of(source.dialect()).isView(source, typed)) {
      if (kind == Kind.DIMENSION) {
        throw refuse(
            typed
                + " is a view, which declares no key. Leave out --dimension, and add `key` to the"
                + " file.");
      }
      return new StarDraft(
          List.of(FactDraft.ofView(new ViewTrial(source, connections), typed)), List.of());
    }
    QueryTrial trial = new QueryTrial(source, Dialect.of(connections.warehouse()));
    Joins joins = new Joins(trial, find(source, typed));
    SelectList columns = Columns.choose(trial, joins);
    Use root = joins.root();
    DimensionDrafts dimensions = new DimensionDrafts(trial);
    if (kind == null ? listsThings(source, root, columns) : kind == Kind.DIMENSION) {
      dimensions.add(root.table(), root.keys().primary());
      if (!dimensions.all().isEmpty()) {
        return new StarDraft(dimensions.all(), List.of());
      } else if (kind != null) {
        throw refuse(dimensions.leftOut().get(0));
      }
    }

    FactDraft fact = FactDraft.of(trial, joins, columns);
    for (Use use : joins.uses()) {
      for (DeclaredKeys.ForeignKey key : use.keys().foreign()) {
        Optional<SourceTable> parent = new Catalog(source).declared(key.parentId());
        if (parent.isPresent()
            && use.columns(key.columns()).stream().map(use::sql).allMatch(columns::groupsBy)) {
          dimensions.add(parent.get(), key.parentColumns());
        }
      }
    }
    return new StarDraft(
        Stream.concat(Stream.of(fact), dimensions.all().stream()).toList(), dimensions.leftOut());
  }

  /** Whether its rows are things such as customers, and not events such as sales. */
  private static boolean listsThings(Sql source, Use table, SelectList columns)
      throws SQLException {
    boolean sums = columns.measureNames().size() > 1;
    if (table.keys().primary().isEmpty() || (sums && columns.isDated())) {
      return false;
    }
    boolean referredTo = DeclaredKeys.isReferredTo(source, table.table());
    return table.table().columns().stream()
            .anyMatch(each -> NAMES_A_THING.matcher(each.name()).find())
        ? !sums || referredTo
        : !sums && !columns.isDated() && referredTo;
  }

  private static SourceTable find(Sql source, TableName typed) throws SQLException {
    String asAdministrator = "If it gets its rights only from `tidemark enable`, add --admin-user.";
    Catalog catalog = new Catalog(source);
    SourceTable table = catalog.declared(typed).orElse(null);
    if (table == null) {
      String advice = catalog.didYouMean(typed).orElse(asAdministrator);
      throw refuse(
          catalog
              .whyNoTable(typed)
              .orElse(
                  "The source has no table %s that this login can see. %s"
                      .formatted(typed, advice)));
    } else if (!Quoting.isWritable(table.name())) {
      throw refuse("A pipeline file cannot name " + table.name() + ". Rename the table.");
    } else if (!SourceDialect.of(source.dialect()).hasRight(source, table.name(), "SELECT")) {
      throw refuse("This login may not read " + table.name() + ". " + asAdministrator);
    }
    return table;
  }

  private static TidemarkException refuse(String message) {
    return new TidemarkException(ErrorCode.BAD_PIPELINE, message);
  }
}
