package io.tidemark.admin;

import io.tidemark.check.CrossSourceCheck;
import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Faults;
import io.tidemark.model.Capture;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.plan.PlannedFact;
import io.tidemark.source.plan.Planner;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.control.FeedTable;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.Siblings;
import io.tidemark.warehouse.install.Blockers;
import io.tidemark.warehouse.install.InitPlanner;
import io.tidemark.warehouse.install.Migration;
import io.tidemark.warehouse.install.Script;
import io.tidemark.warehouse.install.SetupLock;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Brings a warehouse in line with a pipeline file.
 *
 * @param chosen some or all of the file's feeds
 */
public record Init(
    PipelineConfig pipeline,
    List<FeedConfig> chosen,
    Database warehouse,
    Set<InitPlanner.Option> options) {

  private record Seen(InitPlanner.Bound bound, List<SourceTable> tables) {
    FeedConfig config() {
      return bound.config();
    }

    List<Capture> instances() {
      return CrossSourceCheck.instancesOf(tables);
    }
  }

  /** Checks the file against the sources and works out the script, without writing. */
  public Script plan() {
    return warehouse.call(planner());
  }

  /** The same, and fails if the login could not migrate the warehouse. Nothing is changed. */
  public Script dryRun() {
    Script script = plan();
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
  public Script run() {
    Database.Work<Script> planner = planner();
    Script needed = warehouse.call(planner);
    return needed.isEmpty() ? needed : advisingOnRights(() -> apply(planner, sql -> {}));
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
    Init init =
        new Init(
            PipelineConfig.ofOnly(config),
            List.of(config),
            warehouse,
            Set.of(InitPlanner.Option.ADOPT));
    return init.apply(init.planner(), more);
  }

  /** Plans under the lock, since another session may have done some of the work. */
  private Script apply(Database.Work<Script> planner, Database.Action more) {
    return SetupLock.alone(
        warehouse,
        sql -> {
          Script script = planner.on(sql);
          script.run(sql.withTimeout(pipeline.tuning().scanTimeout()));
          more.on(sql);
          return script;
        });
  }

  private Database.Work<Script> planner() {
    FeedConfig first = pipeline.first();
    PipelineState inherited =
        pipeline.hasSources()
            ? warehouse.call(sql -> PipelineState.readAnyFormat(sql, pipeline.name()))
            : PipelineState.EMPTY;
    List<Seen> all = new ArrayList<>();
    boolean inherits = !inherited.equals(PipelineState.EMPTY);
    if (inherits) {
      all.add(requireHeir(see(first, inherited), inherited));
    }
    for (FeedConfig config : chosen) {
      if (!inherits || !config.name().equals(first.name())) {
        all.add(
            see(config, warehouse.call(sql -> PipelineState.readAnyFormat(sql, config.name()))));
      }
    }
    CrossSourceCheck across = new CrossSourceCheck();
    all.forEach(seen -> across.add(seen.config(), seen.bound().facts(), seen.tables()));
    NewSourceCheck newSources =
        new NewSourceCheck(pipeline, chosen, options.contains(InitPlanner.Option.NEW_DATABASE));
    newSources.compareLeftOut(warehouse, across, (other, state) -> see(other, state).tables());
    across.findings().throwIfProblems();
    return sql -> {
      // Checked first, so that the user is not asked to vouch for a database that is known to be
      // listed twice.
      if (!new FeedTable(sql, pipeline.name()).all().isEmpty()) {
        for (Seen seen : all) {
          new Siblings(sql, seen.config()).requireSoleReader(seen.instances());
        }
      }
      newSources.require(sql);
      Script script =
          InitPlanner.plan(sql, pipeline, all.stream().map(Seen::bound).toList(), options);
      if (Format.of(sql) > 0) {
        for (Seen seen : all) {
          new Captures(sql, seen.config())
              .beforeInit(pipeline.name())
              .requireSoleUser(seen.instances(), first.hwmTable());
        }
      }
      return script;
    };
  }

  /**
   * When a pipeline changes from {@code source} to {@code sources}, the first of them inherits its
   * rows and its mark. This fails unless that is the database which they came from.
   */
  private static Seen requireHeir(Seen first, PipelineState inherited) {
    List<Capture> instances = first.instances();
    if (!inherited.captures().isEmpty()
        && inherited.captures().stream()
            .noneMatch(read -> instances.stream().anyMatch(read::isSameInstance))) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "The first of `sources` gets the pipeline's present rows, but %s is not the database that they came from: it has none of the capture instances. Nothing was changed. List that database first."
              .formatted(first.config().sourceName()));
    }
    return first;
  }

  private Seen see(FeedConfig config, PipelineState state) {
    try (Database source = new Database(config.source(), config.tuning())) {
      Predicate<TableName> mayUpgrade = PlanUpgrades.allowed(source, warehouse, config, state);
      List<PlannedFact> facts =
          source.call(sql -> new Planner(sql, config, state, mayUpgrade).facts());
      facts.forEach(fact -> PlanUpgrades.requireNoRebuild(fact.definition(), state, mayUpgrade));
      List<SourceTable> tables =
          new ArrayList<>(
              source.call(sql -> new Planner(sql, config, state).archived(new Findings())));
      facts.forEach(fact -> fact.inputs().forEach(input -> tables.add(input.table())));
      return new Seen(
          new InitPlanner.Bound(config, facts.stream().map(PlannedFact::definition).toList()),
          tables);
    } catch (TidemarkException | TransientFault e) {
      if (config.sourceName() == null) {
        throw e;
      }
      TidemarkException error = TidemarkException.orUnreachable(e);
      throw new TidemarkException(
          error.code(),
          "The source %s: %s\nNothing was changed. `tidemark init --source NAME` sets another up without it."
              .formatted(config.sourceName(), error.detail()),
          e);
    }
  }
}
