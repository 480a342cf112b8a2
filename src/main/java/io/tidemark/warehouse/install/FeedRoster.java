package io.tidemark.warehouse.install;

import static java.util.Objects.requireNonNull;

import io.tidemark.config.FeedConfig;
import io.tidemark.config.Sources;
import io.tidemark.ir.FactDefinition;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.control.ChangeArchive;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.FeedTable;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out which feeds a pipeline has, and records them. */
record FeedRoster(FeedRegistration.Context context, FeedConfig config, List<FeedConfig> listed) {
  /**
   * The feeds that the script adds or the warehouse knows: in the file's order, and then the
   * removed.
   */
  List<FeedRegistration> plan(List<InitPlanner.Bound> bound) throws SQLException {
    List<FeedTable.Known> known = new FeedTable(context.sql, config.pipeline()).all();
    if (config.sourceName() == null) {
      requireNoSources(known);
      return List.of(
          new FeedRegistration(
              context,
              config,
              new FeedRegistration.Identity(config.name(), config.name(), null, true, false),
              bound.get(0).facts()));
    }
    boolean converts = known.isEmpty() && exists(config.pipeline());
    if (known.isEmpty()) {
      add("INSERT INTO tidemark.Turn (Pipeline) VALUES (%s)", config.pipeline());
    }
    List<FeedRegistration> feeds = new ArrayList<>();
    List<FeedTable.Known> removed = new ArrayList<>(known);

    for (FeedConfig source : listed) {
      List<FactDefinition> facts =
          bound.stream()
              .filter(each -> each.config().name().equals(source.name()))
              .map(InitPlanner.Bound::facts)
              .findFirst()
              .orElse(null);
      FeedTable.Known stored =
          known.stream()
              .filter(each -> each.name().equalsIgnoreCase(source.sourceName()))
              .findFirst()
              .orElse(null);
      removed.remove(stored);
      boolean inherits = converts && source.name().equals(listed.get(0).name());
      if (stored == null && facts == null && !inherits) {
        continue;
      }
      record(source, stored);
      FeedRegistration feed =
          new FeedRegistration(
              context,
              config,
              new FeedRegistration.Identity(
                  source.name(),
                  inherits ? config.pipeline() : source.name(),
                  source.sourceName(),
                  true,
                  stored != null && stored.removed()),
              facts);
      if (inherits) {
        convert(source);
        feed.endRun("The pipeline now has `sources`, but a job still writes to it");
      }
      feeds.add(feed);
    }
    for (FeedTable.Known gone : removed) {
      if (!gone.removed()) {
        add("UPDATE tidemark.Source SET Removed = 1 WHERE Feed = %s", gone.feed());
        // Its mark no longer moves, and would keep _AsOf from answering for any later time.
        add("UPDATE tidemark.Fact SET ReachedTime = NULL WHERE Pipeline = %s", gone.feed());
        context.script.note(
            "The source %s has left the file. Its rows stay.".formatted(gone.name()));
      }
      feeds.add(
          new FeedRegistration(
              context,
              config,
              new FeedRegistration.Identity(
                  gone.feed(), gone.feed(), gone.name(), false, gone.removed()),
              null));
    }
    return feeds;
  }

  private void requireNoSources(List<FeedTable.Known> known) throws SQLException {
    if (!known.isEmpty() || FeedTable.isFeed(context.sql, config.name())) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "In the warehouse, %s has `sources`, and cannot go back to `source`. Nothing was changed. List its database under `sources`%s."
              .formatted(
                  config.name(),
                  known.isEmpty()
                      ? ""
                      : ", as one of " + known.stream().map(FeedTable.Known::name).toList()));
    }
  }

  private void record(FeedConfig source, FeedTable.@Nullable Known stored) throws SQLException {
    String name = requireNonNull(source.sourceName());
    String address = FeedTable.addressOf(source);
    if (stored == null) {
      if (exists(source.name())) {
        throw new TidemarkException(
            ErrorCode.BAD_PIPELINE,
            "The source %s needs the name %s, which another pipeline has. Give the source another name."
                .formatted(name, source.name()));
      }
      add(
          "INSERT INTO tidemark.Source (Feed, Pipeline, Name, Address) VALUES (%s, %s, %s, %s)",
          source.name(), config.pipeline(), name, address);
    } else if (!stored.name().equals(name)) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "The warehouse has the source %s as %s. Spell it so in the file."
              .formatted(name, stored.name()));
    } else if (stored.removed() || !stored.address().equals(address)) {
      add(
          "UPDATE tidemark.Source SET Removed = 0, Address = %s WHERE Feed = %s",
          address, stored.feed());
      if (stored.removed()) {
        add(
            "UPDATE tidemark.Fact SET ReachedTime = (SELECT p.MarkTime FROM tidemark.Pipeline p"
                + " WHERE p.Name = %1$s) WHERE Pipeline = %1$s",
            stored.feed());
      }
    }
  }

  /** Gives all that the pipeline has to its first source. */
  private void convert(FeedConfig first) throws SQLException {
    Sql sql = context.sql;
    String pipeline = config.pipeline();
    for (StoredFact fact : new Definitions(sql, pipeline).facts()) {
      if (config.fact(fact.table()).isEmpty()) {
        throw new TidemarkException(
            ErrorCode.BAD_PIPELINE,
            "The pipeline also has %s, which would not get its column %s. Nothing was changed. List it in the file, or remove it with `tidemark drop --fact` while the file has `source`."
                .formatted(fact.table(), Sources.COLUMN));
      }
    }
    Captures captures = new Captures(sql, pipeline, null);
    if (!captures.hwmTable().matches(config.hwmTable())) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "The file has both new `sources` and another warehouse.hwm-table. Nothing was changed."
              + " Make one change at a time.");
    }
    Optional<TableShape> hwm = TableShape.find(sql, config.hwmTable());
    for (Capture capture : hwm.isPresent() ? captures.stored() : List.<Capture>of()) {
      context.script.add(
          "UPDATE %s SET %s = %s WHERE LOWER(%2$s) = LOWER(%4$s)"
              .formatted(
                  hwm.get().quoted(),
                  hwm.get().quoted("captureInstance"),
                  literal(new Captures(sql, first).keyOf(capture.instance())),
                  literal(capture.instance())));
    }
    // One feed's audit ids have committed in order, so they can be its turns.
    add(
        "UPDATE tidemark.Publish SET Turn = AuditID, CompactedFromTurn = CompactedFrom WHERE"
            + " Pipeline = %s",
        pipeline);
    add(
        "UPDATE tidemark.Turn SET LastTurn = (SELECT p.LastAuditID FROM tidemark.Pipeline p WHERE"
            + " p.Name = %1$s) WHERE Pipeline = %1$s",
        pipeline);
    for (String table :
        Stream.concat(DropPlanner.BY_PIPELINE.stream(), Stream.of("Fact", "ChangeArchive"))
            .toList()) {
      add(
          "UPDATE tidemark." + table + " SET Pipeline = %s WHERE Pipeline = %s",
          first.name(),
          pipeline);
    }
    add("UPDATE tidemark.Pipeline SET Name = %s WHERE Name = %s", first.name(), pipeline);
    if (ChangeArchive.staging(sql, pipeline).isPresent()) {
      context.script.warn(
          "In tidemark.ChangeArchive, Pipeline is now %s. Change any query that asks for %s."
              .formatted(first.name(), pipeline));
    }
    context.script.note(
        "The pipeline's rows and its mark now belong to the source " + first.sourceName() + ".");
  }

  private boolean exists(String feed) throws SQLException {
    return context.format > 0 && new PipelineRow(context.sql, feed).find().isPresent();
  }

  private void add(String template, String... texts) {
    context.script.add(template.formatted(Stream.of(texts).map(this::literal).toArray()));
  }

  private String literal(String text) {
    return context.sql.dialect().literal(text);
  }
}
