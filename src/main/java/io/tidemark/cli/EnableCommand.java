package io.tidemark.cli;

import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.enable.EnableOptions;
import io.tidemark.enable.EnableScript;
import io.tidemark.enable.WantedTable;
import io.tidemark.jdbc.Database;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.Platform;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.source.cdc.SourceViews;
import io.tidemark.sql.WholeQuery;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "enable",
    description = {
      "Print, or run, the SQL that prepares the source.",
      "It turns on CDC and snapshot isolation, and grants the pipeline the least rights "
          + "that it needs."
    },
    footer = {
      "  tidemark enable --retention 7d > enable.sql",
      "  tidemark enable --apply --admin-user sa --admin-password-env SA_PASSWORD"
    })
final class EnableCommand extends PerSourceCommand {
  @Option(names = "--apply", description = "Run the SQL instead of printing it.")
  private boolean apply;

  @Option(
      names = "--marker",
      negatable = true,
      description =
          "Create the table tidemark.Marker. It spares a load up to five minutes on an idle server,"
              + " and the login a server-wide right. It is the default, except on the sandbox.")
  private @Nullable Boolean marker;

  @Option(
      names = "--allow-partition-switch",
      description =
          "Let newly captured tables switch partitions. CDC does not record a switch, so each"
              + " needs a resync.")
  private boolean partitionSwitch;

  @Option(
      names = "--authors",
      description =
          "Add triggers to the pipeline's tables that note who makes each transaction, and why,"
              + " for the archive and `changes`.")
  private boolean authors;

  @Option(
      names = "--retention",
      paramLabel = "DURATION",
      converter = Retention.class,
      description = "How long the database keeps changes, such as 7d (default: unchanged).")
  private @Nullable Duration retention;

  @Option(
      names = "--polling-interval",
      paramLabel = "DURATION",
      converter = PollingInterval.class,
      description = "Capture's pause between scans, such as 1s (default: unchanged).")
  private @Nullable Duration pollingInterval;

  @Option(
      names = "--role",
      paramLabel = "NAME",
      description =
          "The gating role, which also gets the rights (default: tidemark_reader_ and the login's"
              + " name).")
  private @Nullable String role;

  @Option(
      names = "--login",
      paramLabel = "NAME",
      description = "The pipeline's login (default: source.username).")
  private @Nullable String login;

  @Option(
      names = "--platform",
      paramLabel = "NAME",
      description = "One of ${COMPLETION-CANDIDATES} (default: ask the source).")
  private @Nullable Platform platform;

  @Mixin private AdminOptions administrator = new AdminOptions();

  @Override
  int run(PipelineConfig config, Database warehouse) throws Exception {
    if (!apply && chosen(config).size() > 1) {
      throw Errors.usage(
          "Each source needs a script of its own. Name one with --source, or add --apply to prepare"
              + " them all.");
    }
    return super.run(config, warehouse);
  }

  @Override
  int run(FeedConfig config, Database source, Database warehouse) {
    try (Database admin = administrator.source(config)) {
      if (apply) {
        apply(config, admin);
      } else {
        print(config, admin);
      }
    }
    return 0;
  }

  private void apply(FeedConfig config, Database admin) {
    Findings findings = new Findings();
    EnableScript script = scriptFromCatalog(config, admin, findings);
    findings.throwIfProblems();
    admin.run(sql -> script.apply(sql.withTimeout(config.tuning().scanTimeout()), out()::println));
    out().println("The source is ready. Next: `tidemark check`, then `tidemark init`.");
  }

  /**
   * Prints the script, from the pipeline file alone if need be. The pipeline's login often cannot
   * connect, or see the tables, until the script has run.
   */
  private void print(FeedConfig config, Database admin) {
    try {
      admin.call(sql -> sql.number("SELECT 1"));
    } catch (TransientFault | TidemarkException e) {
      Platform assumed = SourceDialect.of(admin.dialect()).platforms().get(0);
      out()
          .print(
              script(config, WantedTable.typed(config, WholeQuery.Views.NONE), List.of(), assumed));
      err().println(e.getMessage());
      err().println("The script was written without the source, from the pipeline file alone.");
      return;
    }
    Findings findings = new Findings();
    out().print(scriptFromCatalog(config, admin, findings));
    findings.all().forEach(problem -> err().println("Warning: " + problem.message()));
  }

  private EnableScript scriptFromCatalog(FeedConfig config, Database admin, Findings findings) {
    List<WantedTable> tables =
        admin.call(sql -> WantedTable.spelled(config, new Catalog(sql), findings));
    SourceDialect server = SourceDialect.of(admin.dialect());
    if (apply && platform != null && !server.platforms().contains(platform)) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "The script for " + platform + " cannot run on source.url. Leave --platform out.");
    }
    return script(
        config,
        tables,
        admin.call(sql -> new SourceViews(sql).namedBy(config)),
        admin.call(server::platform));
  }

  private EnableScript script(
      FeedConfig config, List<WantedTable> tables, List<TableName> views, Platform found) {
    Platform chosen = platform == null ? found : platform;
    String member = login == null ? config.source().username() : login;
    return new EnableScript(
        tables,
        views,
        new EnableOptions(
            chosen,
            role == null ? EnableOptions.roleFor(member) : role,
            member,
            retention,
            pollingInterval,
            marker == null ? chosen.hasMarkerByDefault() : marker,
            authors,
            partitionSwitch));
  }

  private static Duration whole(String text, ChronoUnit unit, long least, long most, String rule) {
    Duration value = new DurationConverter().convert(text);
    if (!value.equals(value.truncatedTo(unit))
        || value.compareTo(Duration.of(least, unit)) < 0
        || value.compareTo(Duration.of(most, unit)) > 0) {
      throw new TypeConversionException("'" + text + "' is not " + rule);
    }
    return value;
  }

  static final class Retention implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      return whole(
          text,
          ChronoUnit.MINUTES,
          1,
          52_494_800,
          "whole minutes, from one to about 100 years, such as 7d");
    }
  }

  static final class PollingInterval implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      return whole(text, ChronoUnit.SECONDS, 0, 86_400, "whole seconds up to a day, such as 1s");
    }
  }

  @Override
  boolean printsForPrograms() {
    return !apply;
  }
}
