package io.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;

/** The {@code tidemark} command. Its subcommands inherit the layout of its help. */
@Command(
    name = "tidemark",
    description = "Keeps warehouse fact tables seconds behind SQL Server, exactly once.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    sortSynopsis = false,
    synopsisSubcommandLabel = "COMMAND",
    descriptionHeading = "%n",
    parameterListHeading = "%nArguments:%n",
    optionListHeading = "%nOptions:%n",
    commandListHeading = "%nCommands:%n",
    footerHeading = "%nExamples:%n",
    footer = {"  tidemark demo", "  tidemark run --pipeline sales.yaml", "  tidemark run --help"})
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          SandboxCommand.class,
          NewCommand.class,
          EnableCommand.class,
          CheckCommand.class,
          ExplainCommand.class,
          InitCommand.class,
          DbtCommand.class,
          AdoptCommand.class,
          RunCommand.class,
          StatusCommand.class,
          ShowCommand.class,
          VerifyCommand.class,
          ResyncCommand.class,
          CloseCommand.class,
          ReopenCommand.class,
          CompactCommand.class,
          DropCommand.class,
          CleanupCommand.class,
          ChangesCommand.class,
          CompletionCommand.class);

  @Option(
      names = "--verbose",
      description = "Show stack traces and Flink's log.",
      scope = ScopeType.INHERIT)
  private boolean verbose;

  private Main() {}

  public static void main(String[] args) {
    Main main = new Main();
    System.exit(
        main.parser(args)
            .setOut(new PrintWriter(new StandardOutput(), true, UTF_8))
            .setExecutionStrategy(main::runAsProcess)
            .execute(args));
  }

  /** The parser of these arguments, for callers that give it their own output streams. */
  public static CommandLine commandLine(String... args) {
    return new Main().parser(args);
  }

  boolean isVerbose() {
    return verbose;
  }

  private CommandLine parser(String... args) {
    CommandLine parser = new CommandLine(this);
    commandsFor(args).forEach(parser::addSubcommand);
    return parser
        // A reason or a name may start with @.
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((error, typed) -> Errors.reportUsage(error))
        .setExecutionExceptionHandler(
            (error, command, parsed) -> Errors.report(error, command.getErr(), verbose));
  }

  /**
   * Only the command that the arguments name, since picocli is slow to load them all. Help and
   * completion do need them all.
   */
  private static List<Class<?>> commandsFor(String... args) {
    return COMMANDS.stream()
        .filter(type -> args.length > 0 && type.getAnnotation(Command.class).name().equals(args[0]))
        .filter(type -> type != CompletionCommand.class)
        .findAny()
        .<List<Class<?>>>map(List::of)
        .orElse(COMMANDS);
  }

  /**
   * Runs a command for {@link #main}. Only that sets the log's level and handles a failed standard
   * output, since both belong to the whole process.
   */
  private int runAsProcess(ParseResult parsed) {
    // log4j2.properties reads these when the first class logs.
    if (verbose) {
      System.setProperty("tidemark.log.flink", "INFO");
    } else if (parsed.hasSubcommand()
        && parsed.subcommand().commandSpec().userObject() instanceof DemoCommand) {
      System.setProperty("tidemark.log", "ERROR");
    }
    CommandLine command = parsed.commandSpec().commandLine();
    try {
      int exitCode = new RunLast().execute(parsed);
      command.getOut().flush();
      return exitCode;
    } catch (StandardOutput.Failure | OutOfMemoryError e) {
      return Errors.report(e, command.getErr(), verbose);
    }
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {
        "tidemark " + Objects.requireNonNullElse(version, "(not packaged)"),
        "Java " + Runtime.version()
      };
    }
  }
}
