package io.tidemark.admin;

import io.tidemark.check.CrossSourceCheck;
import io.tidemark.check.StateCheck;
import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Faults;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.plan.PlannedFact;
import io.tidemark.source.plan.Planner;
import io.tidemark.warehouse.control.FeedTable;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.install.Blockers;
import io.tidemark.warehouse.install.InitPlanner;
import io.tidemark.warehouse.install.Migration;
import io.tidemark.warehouse.install.Script;
import io.tidemark.warehouse.install.SetupLock;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Brings a warehouse in line with a pipeline file, for some or all of its sources. */
public final class Init {
  private Init() {}

  private record Seen(InitPlanner.Bound bound, List<SourceTable> tables) {}

  /** Checks the file against the sources and works out the script, without writing. */
  public static Script plan(
      PipelineConfig pipeline,
      List<FeedConfig> sources,
      Database warehouse,
      Set<InitPlanner.Option> options) {
    return warehouse.call(planner(pipeline, sources, warehouse, options));
  }

  /** The same, and fails if the login could not migrate the warehouse. Nothing is changed. */
  public static Script dryRun(
      PipelineConfig pipeline,
      List<FeedConfig> sources,
      Database warehouse,
      Set<InitPlanner.Option> options) {
    Script script = plan(pipeline, sources, warehouse, options);
    return advisingOnRights(
        () ->
            new Blockers(warehouse)
                .named(
                    () -> {
                      warehouse.runTransaction(
                          sql -> new Migration(sql, Format.of(sql)).rehearse());
                      return script;
                    }));
  }

  /** Works the script out and runs it, all or nothing. With nothing to do it takes no lock. */
  public static Script run(
      PipelineConfig pipeline,
      List<FeedConfig> sources,
      Database warehouse,
      Set<InitPlanner.Option> options) {
    Database.Work<Script> planner = planner(pipeline, sources, warehouse, options);
    Script needed = warehouse.call(planner);
    return needed.isEmpty()
        ? needed
        : advisingOnRights(() -> apply(warehouse, sources.get(0), planner, sql -> {}));
  }

  private static Script advisingOnRights(Supplier<Script> work) {
    try {
      return work.get();
    } catch (TidemarkException e) {
      if (e.getCause() instanceof SQLException fault && Faults.isMissingRight(fault)) {
        throw new TidemarkException(
            e.code(),
            e.detail()
                + "\n`tidemark init` changed nothing. "
                + TidemarkException.BY_ADMINISTRATOR
                + " "
                + Changelog.step("Run init once as the warehouse's owner"),
            fault);
      }
      throw e;
    }
  }

  /** Sets up around a stored procedure's tables, with {@code more} in the same transaction. */
  static Script adopt(Database warehouse, FeedConfig config, Database.Action more) {
    return apply(
        warehouse,
        config,
        planner(
            PipelineConfig.ofOnly(config),
            List.of(config),
            warehouse,
            Set.of(InitPlanner.Option.ADOPT)),
        more);
  }

  /** Plans under the lock, since another session may have done some of the work. */
  private static Script apply(
      Database warehouse, FeedConfig config, Database.Work<Script> planner, Database.Action more) {
    return SetupLock.alone(
        warehouse,
        sql -> {
          Script script = planner.on(sql);
          script.run(sql.withTimeout(config.tuning().scanTimeout()));
          more.on(sql);
          return script;
        });
  }

  private static Database.Work<Script> planner(
      PipelineConfig pipeline,
      List<FeedConfig> sources,
      Database warehouse,
      Set<InitPlanner.Option> options) {
    FeedConfig first = pipeline.first();
    PipelineState inherited =
        first.sourceName() == null
            ? PipelineState.EMPTY
            : warehouse.call(sql -> PipelineState.readAnyFormat(sql, first.pipeline()));
    List<Seen> all = new ArrayList<>();
    boolean inherits = !inherited.equals(PipelineState.EMPTY);
    if (inherits) {
      all.add(requireHeir(see(first, inherited), inherited));
    }
    for (FeedConfig config : sources) {
      if (!inherits || !config.name().equals(first.name())) {
        all.add(
            see(config, warehouse.call(sql -> PipelineState.readAnyFormat(sql, config.name()))));
      }
    }
    CrossSourceCheck across = new CrossSourceCheck();
    all.forEach(seen -> across.add(seen.bound().config(), seen.bound().facts(), seen.tables()));
    NewSourceCheck newSources =
        new NewSourceCheck(pipeline, sources, options.contains(InitPlanner.Option.NEW_DATABASE));
    newSources.compareLeftOut(warehouse, across, (other, state) -> see(other, state).tables());
    across.findings().throwIfProblems();
    return sql -> {
      // First, so that the user is not asked about a database that is known to be listed twice.
      for (Seen seen : all) {
        requireSoleReader(sql, seen);
      }
      newSources.require(sql);
      Script script =
          InitPlanner.plan(sql, pipeline, all.stream().map(Seen::bound).toList(), options);
      for (Seen seen : all) {
        requireSoleUser(sql, seen);
      }
      return script;
    };
  }

  private static void requireSoleUser(Sql sql, Seen seen) throws SQLException {
    FeedConfig config = seen.bound().config();
    // Until the script has run, the warehouse may know the pipeline without its sources.
    boolean hasSources = !new FeedTable(sql, config.pipeline()).all().isEmpty();
    if (Format.of(sql) > 0) {
      StateCheck.requireSoleUserOfMarks(
          sql, hasSources ? config : config.asOnlySource(), seen.tables());
    }
  }

  private static void requireSoleReader(Sql sql, Seen seen) throws SQLException {
    FeedConfig config = seen.bound().config();
    FeedTable sources = new FeedTable(sql, config.pipeline());
    if (config.sourceName() != null && !sources.all().isEmpty()) {
      sources.requireSoleReader(config.name(), CrossSourceCheck.instancesOf(seen.tables()));
    }
  }

  /** A pipeline that gets {@code sources} hands its rows and its mark to the first. */
  private static Seen requireHeir(Seen first, PipelineState inherited) {
    List<Capture> instances = CrossSourceCheck.instancesOf(first.tables());
    if (!inherited.captures().isEmpty()
        && inherited.captures().stream()
            .noneMatch(read -> instances.stream().anyMatch(read::isSameInstance))) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "The first of `sources` gets the pipeline's present rows, but %s is not the database that they came from: it has none of the capture instances. Nothing was changed. List that database first."
              .formatted(first.bound().config().sourceName()));
    }
    return first;
  }

  private static Seen see(FeedConfig config, PipelineState state) {
    try (Database source = new Database(config.source(), config.tuning())) {
      List<PlannedFact> facts = source.call(sql -> new Planner(sql, config, state).facts());
      List<SourceTable> tables =
          new ArrayList<>(
              source.call(sql -> new Planner(sql, config, state).archived(new Findings())));
      facts.forEach(fact -> fact.inputs().forEach(input -> tables.add(input.table())));
      return new Seen(
          new InitPlanner.Bound(config, facts.stream().map(PlannedFact::definition).toList()),
          tables);
    } catch (TidemarkException e) {
      throw config.sourceName() == null ? e : ofSource(config, e.code(), e.detail(), e);
    } catch (TransientFault e) {
      throw config.sourceName() == null
          ? e
          : ofSource(config, ErrorCode.UNREACHABLE, String.valueOf(e.getMessage()), e);
    }
  }

  private static TidemarkException ofSource(
      FeedConfig config, ErrorCode code, String detail, RuntimeException cause) {
    return new TidemarkException(
        code,
        "The source %s: %s\nNothing was changed. `tidemark init --source NAME` sets another up without it."
            .formatted(config.sourceName(), detail),
        cause);
  }
}
