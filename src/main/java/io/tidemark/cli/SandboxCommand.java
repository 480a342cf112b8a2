package io.tidemark.cli;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.Endpoint;
import io.tidemark.config.SavedText;
import io.tidemark.config.Tuning;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Retries;
import io.tidemark.load.ScriptLoad;
import io.tidemark.model.Printable;
import io.tidemark.model.Shell;
import io.tidemark.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sandbox",
    description = {
      "Run a local PostgreSQL that imitates SQL Server with CDC.",
      "It has the databases source and warehouse, listens on loopback, and runs until it is"
          + " stopped. Its data survives a restart in the same directory.",
      "Its password is in the file pgpass there. Commands that run beside the default directory"
          + " find it. Otherwise, and for psql, set PGPASSFILE to that file."
    },
    footer = {
      "  tidemark sandbox --port 5433 --dir sandbox",
      "  tidemark sandbox --load instnwnd.sql",
      "  tidemark sandbox --sources north,south",
      "  tidemark sandbox --pg-bin /usr/lib/postgresql/15/bin"
    })
final class SandboxCommand extends Subcommand {
  private static final int LAST_PORT = 65_535;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port, or 0 for a free one (default: ${DEFAULT-VALUE}).")
  private int port = 5433;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where the data is kept (default: ${DEFAULT-VALUE}).")
  private Path directory = Path.of("sandbox");

  @Option(
      names = "--awkward",
      description =
          "Also imitate SQL Server's read locks, its updates that are recorded as deletes and"
              + " inserts, and its NULL for an added column's default.")
  private boolean awkward;

  @Option(
      names = "--sources",
      paramLabel = "NAME",
      split = ",",
      description =
          "Further source databases, for a file with `sources`. They are kept for later starts.")
  private List<String> moreSources = List.of();

  @Option(
      names = "--load",
      paramLabel = "FILE",
      description =
          "A T-SQL script to run in source. It may be repeated. A file that has run before is"
              + " skipped.")
  private List<Path> scripts = List.of();

  @Mixin private PgBinOption postgres;

  @Override
  public Integer call() throws InterruptedException {
    if (port < 0 || port > LAST_PORT) {
      throw badArgument("--port must be from 0 to " + LAST_PORT + ", not " + port + ".");
    }
    for (String name : moreSources) {
      if (!name.matches("[a-z][a-z0-9_]{0,39}")
          || name.matches("warehouse|postgres|template[01]")) {
        throw badArgument(
            "--sources takes new database names of small letters, digits and _, such as"
                + " north,south. Not '"
                + Printable.of(name)
                + "'.");
      }
    }
    List<String> texts = scripts.stream().map(SandboxCommand::read).toList();
    try (StopSignal stop = new StopSignal();
        Sandbox sandbox =
            Sandbox.start(postgres.sandboxIn(directory).withPort(port).withAwkward(awkward))) {
      for (String name : moreSources) {
        if (!sandbox.sources().contains(name)) {
          sandbox.createSource(name);
        }
      }
      for (int i = 0; i < scripts.size(); i++) {
        load(sandbox, texts.get(i), scripts.get(i));
      }
      // In one piece, since a script may stop reading once it has seen the first line.
      out()
          .printf(
              "The sandbox is ready on port %s. Ctrl-C stops it.%n%s%s",
              sandbox.port(),
              Stream.concat(Stream.of(Sandbox.SOURCE), sandbox.sources().stream())
                  .distinct()
                  .map(name -> address(sandbox, name))
                  .collect(joining()),
              address(sandbox, Sandbox.WAREHOUSE));
      stop.await();
    }
    err().println("The sandbox has stopped. Its data is in " + directory.toAbsolutePath() + ".");
    return 0;
  }

  private static String read(Path script) {
    try {
      return SavedText.decode(Files.readAllBytes(script), script.toString());
    } catch (IOException e) {
      throw Errors.usage(
          "%s cannot be read as text (%s). Name a script that SSMS or an editor has saved."
              .formatted(script, e.getClass().getSimpleName()));
    }
  }

  /** It reports beside the output, whose first line says that the sandbox is ready. */
  private void load(Sandbox sandbox, String text, Path script) {
    Endpoint address = new Endpoint("source", sandbox.jdbcUrl(Sandbox.SOURCE), null, null, null);
    Database.Opener withPassword =
        (url, settings) -> {
          settings.setProperty("password", sandbox.password());
          return DriverManager.getConnection(url, settings);
        };
    try (Database source = new Database(address, Tuning.DEFAULTS, Retries.NONE, withPassword)) {
      ScriptLoad.Loaded loaded = ScriptLoad.run(source, text, script.toString()).orElse(null);
      if (loaded == null) {
        err().println(script + " has run before, and is skipped.");
        return;
      }
      err()
          .printf(
              "Loaded %s. Tables: %s. Views: %s. Rows: %s.%n",
              script, loaded.tables(), loaded.views(), loaded.rows());
      loaded.leftOut().lines().forEach(line -> err().println("  Left out " + Printable.of(line)));
    }
  }

  private static String address(Sandbox sandbox, String database) {
    return "  %-10s %s%n  %-10s %s%n"
        .formatted(database, sandbox.jdbcUrl(database), "", psql(sandbox, database));
  }

  static String psql(Sandbox sandbox, String database) {
    return "PGPASSFILE=%s psql -h %s -p %s -U %s %s"
        .formatted(
            Shell.word(sandbox.passwordFile().toString()),
            Sandbox.HOST,
            sandbox.port(),
            Sandbox.USER,
            database);
  }
}
