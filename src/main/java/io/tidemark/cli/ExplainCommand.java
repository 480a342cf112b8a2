package io.tidemark.cli;

import io.tidemark.config.FactConfig;
import io.tidemark.config.FeedConfig;
import io.tidemark.explain.Explanation;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.control.PipelineState;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "explain",
    description = {
      "Print each fact's plan as a tree.",
      "It shows what the source computes, what the warehouse keeps and about how large that is, how"
          + " each change is looked up, and each scan. It only reads, and needs neither enable nor"
          + " init."
    },
    footer = {"  tidemark explain", "  tidemark explain --fact fact.SalesDetail"})
final class ExplainCommand extends PerSourceCommand {
  @Option(names = "--fact", paramLabel = "TABLE", description = "Explain only this fact.")
  private @Nullable String fact;

  @Override
  int run(FeedConfig config, Database source, Database warehouse) {
    List<TableName> all = config.facts().stream().map(FactConfig::table).toList();
    List<TableName> wanted = fact == null ? all : FactNames.matching(fact, all, FactNames.IN_FILE);
    PipelineState state = warehouse.call(sql -> PipelineState.read(sql, config.name()));
    // A fact that cannot be planned does not keep the others from being explained.
    Findings findings = new Findings();
    for (FactConfig each : config.facts()) {
      if (wanted.contains(each.table())) {
        findings
            .attemptFor(() -> source.call(sql -> new Explanation(sql, config, state).of(each)))
            .ifPresent(out()::println);
      }
    }
    out().flush();
    findings.throwIfProblems();
    return 0;
  }
}
