package io.tidemark.admin;

import io.tidemark.cdc.SourceTable;
import io.tidemark.check.StateCheck;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Findings;
import io.tidemark.plan.PlannedFact;
import io.tidemark.plan.Planner;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.install.Installer;
import io.tidemark.warehouse.install.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Brings a warehouse in line with a pipeline file. */
public final class Setup {
  private Setup() {}

  /** Checks the file against the source and works out the script, without writing. */
  public static Script plan(
      Database source, Database warehouse, PipelineConfig config, Set<Installer.Option> options) {
    return warehouse.call(planner(source, warehouse, config, options));
  }

  /** Works the script out and runs it, all or nothing. With nothing to do it takes no lock. */
  public static Script run(
      Database source, Database warehouse, PipelineConfig config, Set<Installer.Option> options) {
    Database.Work<Script> planner = planner(source, warehouse, config, options);
    Script needed = warehouse.call(planner);
    return needed.isEmpty() ? needed : apply(warehouse, config, planner, sql -> {});
  }

  /** Sets up around a stored procedure's tables, with {@code more} in the same transaction. */
  static Script adopt(
      Database source, Database warehouse, PipelineConfig config, Database.Action more) {
    Set<Installer.Option> options = Set.of(Installer.Option.ADOPT);
    return apply(warehouse, config, planner(source, warehouse, config, options), more);
  }

  /** Plans under the lock, since another session may have done some of the work. */
  private static Script apply(
      Database warehouse,
      PipelineConfig config,
      Database.Work<Script> planner,
      Database.Action more) {
    return Installer.alone(
        warehouse,
        sql -> {
          Script script = planner.on(sql);
          script.run(sql.withTimeout(config.tuning().scanTimeout()));
          more.on(sql);
          return script;
        });
  }

  private static Database.Work<Script> planner(
      Database source, Database warehouse, PipelineConfig config, Set<Installer.Option> options) {
    PipelineState state = warehouse.call(sql -> PipelineState.read(sql, config.name()));
    List<PlannedFact> facts = source.call(sql -> new Planner(sql, config, state).facts());
    List<SourceTable> tables =
        new ArrayList<>(
            source.call(sql -> new Planner(sql, config, state).archived(new Findings())));
    facts.forEach(fact -> fact.inputs().forEach(input -> tables.add(input.table())));
    return sql -> {
      Script script =
          Installer.plan(
              sql, config, facts.stream().map(PlannedFact::definition).toList(), options);
      if (Format.of(sql) > 0) {
        StateCheck.requireSoleUserOfMarks(sql, config, tables);
      }
      return script;
    };
  }
}
