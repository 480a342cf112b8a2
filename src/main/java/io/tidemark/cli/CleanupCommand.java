package io.tidemark.cli;

import io.tidemark.admin.Cleanup;
import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.source.cdc.Purge;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "cleanup",
    description = {
      "Show, or purge, the change rows that have been published.",
      "It spares what another pipeline in this warehouse has yet to read, but knows of no other"
          + " consumer. Purging needs db_owner on the source."
    },
    footer = {
      "  tidemark cleanup",
      "  tidemark cleanup --keep 24h --apply",
      "  tidemark cleanup --keep 1d --apply --admin-user sa --admin-password-env SA_PW"
    })
final class CleanupCommand extends PerSourceCommand {
  private static final String WHY_KEEP =
      "A warehouse that is restored from a backup needs the changes since, and so may another"
          + " consumer of the change tables. Say how much to keep for them, as in --keep 24h, or"
          + " --keep 0s for none. "
          + Changelog.step("Cleanup needs --keep");

  @Option(
      names = "--apply",
      description = "Purge the rows, instead of printing the SQL. Both need --keep.")
  private boolean apply;

  @Option(
      names = "--keep",
      paramLabel = "DURATION",
      converter = DurationConverter.class,
      description =
          "Keep the changes made this long before the mark, such as 24h. Cover the age of the"
              + " warehouse's last backup, and the lag of any other consumer.")
  private @Nullable Duration keep;

  @Mixin private AdminOptions administrator = new AdminOptions();

  @Override
  int run(PipelineConfig config, Database warehouse) throws Exception {
    if (apply && keep == null) {
      throw Errors.usage("--apply needs --keep. Nothing was purged. " + WHY_KEEP);
    }
    return super.run(config, warehouse);
  }

  @Override
  int run(FeedConfig config, Database source, Database warehouse) {
    try (Database admin = administrator.source(config)) {
      clean(config, admin, warehouse);
    }
    return 0;
  }

  private void clean(FeedConfig config, Database source, Database warehouse) {
    List<Cleanup.Step> steps =
        Cleanup.plan(source, warehouse, config, keep == null ? Duration.ZERO : keep);
    err()
        .println(
            "Warning: all consumers of a capture instance share its change table. A purge takes"
                + " these rows from any that have not read them.");

    for (Cleanup.Step step : steps) {
      if (step.heldBy() != null) {
        out().printf("%s: the pipeline %s is further behind.%n", step.instance(), step.heldBy());
      }
      Purge purge = step.purge();
      long rows = purge == null ? 0 : rowsLeft(config, source, purge);
      if (purge == null || rows == 0) {
        out().printf("%s: nothing to purge.%n", step.instance());

      } else if (keep == null) {
        out().printf("%s: %s rows are published.%n", step.instance(), rows);
      } else if (apply) {
        apply(config, source, purge);
        out().printf("%s: purged %s rows below %s.%n", step.instance(), rows, purge.lowMark());
      } else {
        out()
            .printf(
                "%s: %s rows are published and can go. Add --apply, or run on the source:%n  %s%n",
                step.instance(), rows, purge.statement(source.dialect()));
      }
    }
    if (keep == null) {
      out().println("For the SQL that purges them, add --keep. " + WHY_KEEP);
    }
  }

  private static void apply(FeedConfig config, Database source, Purge purge) {
    source.run(sql -> purge.apply(sql.withTimeout(config.tuning().scanTimeout())));
    // The procedure can report a failed delete by its return code alone.
    long left = rowsLeft(config, source, purge);
    if (left > 0) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "The source left %s rows of %s behind. See sys.dm_cdc_errors, and run this again."
              .formatted(left, purge.instance().name()));
    }
  }

  private static long rowsLeft(FeedConfig config, Database source, Purge purge) {
    return source.call(sql -> purge.rows(sql.withTimeout(config.tuning().scanTimeout())));
  }
}
