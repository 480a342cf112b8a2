package io.tidemark.cli;

import io.tidemark.admin.Drop;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Printable;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.control.FeedTable;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.install.Script;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "drop",
    description = {
      "Remove what Tidemark keeps for a fact, a source or a pipeline.",
      "It refuses while a job uses them, and leaves the source alone. It is safe to interrupt or"
          + " repeat."
    },
    footer = {
      "  tidemark drop --fact fact.Returns",
      "  tidemark drop --pipeline-name old-sales --with-facts --apply"
    })
final class DropCommand extends PipelineCommand {
  @Option(names = "--fact", paramLabel = "TABLE", description = "A fact of this pipeline.")
  private @Nullable String fact;

  @Option(
      names = "--pipeline-name",
      paramLabel = "NAME",
      description = "Any pipeline in the file's warehouse.")
  private @Nullable String pipeline;

  @Option(
      names = "--with-facts",
      description = "Also remove the fact tables, and a pipeline's archive.")
  private boolean withFacts;

  @Option(names = "--apply", description = "Drop. Without it, the SQL is only printed.")
  private boolean apply;

  @Override
  int run(PipelineConfig config, Database warehouse) {
    if (Stream.of(fact, pipeline, sourceName).filter(Objects::nonNull).count() != 1) {
      throw Errors.usage("Give either --fact or --pipeline-name, or with `sources`, --source.");
    }
    if (sourceName != null && !withFacts) {
      throw Errors.usage(
          "A source cannot be dropped without its rows. Add --with-facts, or only take it out of"
              + " the file, which keeps them.");
    }
    String name = Objects.requireNonNullElse(pipeline, config.name());
    List<String> known =
        warehouse.call(
            sql -> Format.isInstalled(sql) ? FeedTable.pipelines(sql) : List.<String>of());
    if (!known.contains(name)) {
      throw Errors.usage("The warehouse has no pipeline %s. It has %s.".formatted(name, known));
    }
    TableName table =
        fact == null
            ? null
            : FactNames.one(
                fact,
                warehouse.call(sql -> Drop.factsOf(sql, name)).stream()
                    .map(StoredFact::table)
                    .distinct()
                    .toList(),
                "In the warehouse, the pipeline " + name);
    Drop drop = new Drop(warehouse, config.first(), name, table, sourceName, withFacts);
    Script script = apply ? drop.apply() : drop.plan();
    script.warnings().forEach(this::warn);
    script.notes().forEach(note -> out().println(Printable.lines(note)));
    out()
        .print(
            apply
                ? "That is done.\n"
                : "Add --apply, which runs this on the warehouse:\n" + script);
    return 0;
  }
}
