package io.tidemark.admin;

import io.tidemark.check.CrossSourceCheck;
import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.warehouse.control.FeedTable;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.PipelineState;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Refuses a new source whose database the facts already have under another name, since its rows
 * would count twice.
 *
 * <p>The capture instances that the warehouse has recorded are no proof, since they may have been
 * made anew. So the other sources are read too, and if one cannot be, the user must confirm.
 */
final class NewSourceCheck {
  private final List<FeedConfig> chosen;
  private final List<FeedConfig> listed;
  private final boolean vouchedFor;
  private final Set<String> unreadable = new HashSet<>();

  /** With {@code vouchedFor}, the user has said that every new source is another database. */
  NewSourceCheck(PipelineConfig pipeline, List<FeedConfig> chosen, boolean vouchedFor) {
    this.chosen = chosen;
    this.listed = pipeline.feeds();
    this.vouchedFor = vouchedFor;
  }

  /**
   * Adds to {@code across} the file's sources that have rows, but that {@code --source} leaves out.
   */
  void compareLeftOut(
      Database warehouse,
      CrossSourceCheck across,
      BiFunction<FeedConfig, PipelineState, List<SourceTable>> catalog) {
    if (vouchedFor || warehouse.call(this::newSources).isEmpty()) {
      return;
    }
    for (FeedConfig other : listed) {
      PipelineState state = warehouse.call(sql -> PipelineState.readAnyFormat(sql, other.name()));
      if (named(chosen, other.name()).isEmpty() && state.row().mark() != null) {
        try {
          across.add(other, List.of(), catalog.apply(other, state));
        } catch (TidemarkException e) {
          unreadable.add(other.name());
        }
      }
    }
  }

  void require(Sql sql) throws SQLException {
    for (FeedConfig source : newSources(sql)) {
      List<String> doubts = new ArrayList<>();
      for (FeedTable.Known other : new FeedTable(sql, source.pipeline()).all()) {
        Optional<String> listedAt = named(listed, other.feed()).map(FeedTable::addressOf);
        if (listedAt.orElse(other.address()).equals(FeedTable.addressOf(source))) {
          throw new TidemarkException(
              ErrorCode.BAD_PIPELINE,
              "The sources %s and %s reach the same database, which would count twice. Nothing was changed. Keep to the name %2$s, or run `tidemark drop --source %2$s --with-facts` first."
                  .formatted(source.sourceName(), other.name()));
        } else if (unreadable.contains(other.feed())) {
          doubts.add(
              "The source %s has rows, but cannot be read (`tidemark check --source %1$s` says why)."
                  .formatted(other.name()));
        } else if (listedAt.isEmpty() && new PipelineRow(sql, other.feed()).mayHaveRows()) {
          doubts.add("The facts still have the rows of a removed source: " + other.name() + ".");
        }
      }
      if (!doubts.isEmpty() && !vouchedFor) {
        throw new TidemarkException(
            ErrorCode.BAD_PIPELINE,
            """
            %2$s If %1$s is such a database at a new address, its rows would count twice. Nothing was changed.
            If it is, list it under its former name, and run `tidemark init` and `tidemark resync --source NAME`.
            If it is another database, run `tidemark init --source %1$s --new-database`.
            %3$s\
            """
                .formatted(
                    source.sourceName(),
                    String.join(" ", doubts),
                    Changelog.step("Say whether a new source is an old one")));
      }
    }
  }

  private List<FeedConfig> newSources(Sql sql) throws SQLException {
    List<FeedTable.Known> known = new FeedTable(sql, chosen.get(0).pipeline()).all();
    return chosen.stream()
        .filter(source -> source.sourceName() != null)
        .filter(
            source ->
                known.stream().noneMatch(each -> each.name().equalsIgnoreCase(source.sourceName())))
        .toList();
  }

  private static Optional<FeedConfig> named(List<FeedConfig> sources, String feed) {
    return sources.stream().filter(source -> source.name().equals(feed)).findFirst();
  }
}
