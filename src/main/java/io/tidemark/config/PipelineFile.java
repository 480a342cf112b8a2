package io.tidemark.config;

import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.sql.Language;
import io.tidemark.sql.Names;
import io.tidemark.sql.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a pipeline file, and checks all that can be checked without a database. */
public final class PipelineFile {
  private static final int MAX_NAME_LENGTH = 100;
  private static final TableName AUDIT = new TableName("dim", "Audit");
  private static final TableName HWM = new TableName("util", "HWM");

  private static final List<String> KEYS =
      List.of(
          "name",
          "source",
          "sources",
          "warehouse",
          "language",
          "time-zone",
          "facts",
          "archive",
          "assume",
          "upkeep",
          "tuning");
  private static final List<String> WAREHOUSE_KEYS =
      Stream.concat(EndpointReader.KEYS.stream(), Stream.of("audit-table", "hwm-table")).toList();

  /** The view and the functions that each fact gets. */
  private static final List<String> VIEW_SUFFIXES = List.of("_Current", "_AsOf", "_AsOfAudit");

  /** SQL Server ignores the spaces that end a name. */
  private static final Comparator<TableName> BY_NAME =
      Comparator.comparing(TableName::schema, String.CASE_INSENSITIVE_ORDER)
          .thenComparing(table -> table.name().stripTrailing(), String.CASE_INSENSITIVE_ORDER);

  /** What each name in the warehouse is already used for. */
  private final Map<TableName, String> taken = new TreeMap<>(BY_NAME);

  /** The copy that is read in the file's place, if any. */
  private final @Nullable Path copy;

  private final Variables variables;
  private final Findings refusedEntries = new Findings();

  private PipelineFile(@Nullable Path copy, Variables variables) {
    this.variables = variables;
    this.copy = copy;
  }

  /**
   * Reads the file.
   *
   * @throws io.tidemark.model.TidemarkException BAD_PIPELINE, with the line, the cause and the fix
   */
  public static PipelineConfig read(Path file) {
    return read(file, file);
  }

  /**
   * Reads {@code copy} and its {@link QueryCopies} in place of {@code file}. Messages and relative
   * paths still refer to {@code file}.
   */
  public static PipelineConfig read(Path file, Path copy) {
    return read(file, copy, System.getenv());
  }

  /**
   * The same, but does not fail on {@link QueryObstacles}, so that the caller can list them with
   * its other findings.
   */
  public static PipelineConfig readWithObstacles(Path file, Path copy) {
    return readWithObstacles(file, copy, System.getenv());
  }

  /**
   * Checks text before it is written to the file, so that a secret in it is refused without ever
   * being saved.
   */
  public static PipelineConfig parse(Path file, String text) {
    return QueryObstacles.requireNone(
        new PipelineFile(null, new Variables(System.getenv()))
            .pipeline(YamlFile.parse(file, text)));
  }

  static PipelineConfig read(Path file, Path copy, Map<String, String> environment) {
    return QueryObstacles.requireNone(readWithObstacles(file, copy, environment));
  }

  private static PipelineConfig readWithObstacles(
      Path file, Path copy, Map<String, String> environment) {
    return new PipelineFile(copy.equals(file) ? null : copy, new Variables(environment))
        .pipeline(YamlFile.read(file, copy));
  }

  private PipelineConfig pipeline(YamlValue document) {
    Section root = new Section(document, KEYS);
    String name = root.required("name").as(text -> name(variables.fill(text)));
    EndpointReader endpoints = new EndpointReader(variables);
    List<SourcesReader.Named> sources = SourcesReader.read(root, endpoints);
    Section target = new Section(root.required("warehouse"), WAREHOUSE_KEYS);
    Endpoint warehouse = endpoints.read("warehouse", target);
    TableName audit = target.parsed("audit-table", Names::table, AUDIT);
    TableName hwm = target.parsed("hwm-table", Names::table, HWM);
    claim(audit, "the audit table", target.optional("audit-table").orElse(document));
    claim(
        hwm,
        "the high-water mark table",
        target.optional("hwm-table").or(() -> target.optional("audit-table")).orElse(document));

    Session session =
        root.parsed("language", text -> Session.in(Language.named(text)), Session.UNSTATED)
            .inZone(root.optional("time-zone").map(YamlValue::text).orElse(null));
    List<YamlValue> entries = root.items("facts");
    List<FactConfig> facts =
        NamedFacts.linked(
            IntStream.range(0, entries.size())
                .mapToObj(i -> fact(entries.get(i), i, session))
                .toList());
    refusedEntries.throwIfProblems();
    List<ArchivedTable> archived =
        root.optional("archive").map(PipelineFile::archived).orElse(List.of());
    if (facts.isEmpty() && archived.isEmpty()) {
      throw root.optional("facts")
          .orElse(document)
          .refuse(
              "The pipeline has nothing to do. Add an entry under `facts`, or a table under"
                  + " `archive`.");
    }
    Tuning tuning = root.optional("tuning").map(TuningReader::read).orElse(Tuning.DEFAULTS);
    UpkeepConfig upkeep =
        root.optional("upkeep").map(UpkeepConfig::read).orElse(UpkeepConfig.DEFAULT);
    List<Assumed> assumed = root.optional("assume").map(Assumed::read).orElse(List.of());
    List<FeedConfig> feeds = new ArrayList<>();
    for (SourcesReader.Named each : sources) {
      feeds.add(
          new FeedConfig(
              name,
              each.name(),
              new FeedConfig.Position(feeds.size(), sources.size()),
              each.endpoint(),
              warehouse,
              audit,
              hwm,
              facts,
              archived,
              assumed,
              upkeep,
              tuning));
    }
    return new PipelineConfig(feeds);
  }

  private static String name(String name) {
    if (name.length() > MAX_NAME_LENGTH || name.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException(
          "It must be one line of at most " + MAX_NAME_LENGTH + " characters.");
    }
    return name;
  }

  private FactConfig fact(YamlValue value, int index, Session session) {
    Section fact = new Section(value, FactReader.KEYS);
    YamlValue typed = fact.required("table");
    TableName table = typed.as(Names::table);
    claim(table, "the fact table on line " + typed.line(), typed);
    List<String> suffixes = new ArrayList<>(VIEW_SUFFIXES);
    FactOptions options = FactOptions.read(fact);
    if (options.totalsTable()) {
      suffixes.add("_Totals");
    }
    if (!options.key().isEmpty()) {
      suffixes.add("_History");
    }
    for (String suffix : suffixes) {
      claim(
          table.withSuffix(suffix),
          "a name that the fact on line " + typed.line() + " needs",
          typed);
    }
    Optional<Path> keptQuery =
        Optional.ofNullable(copy).map(file -> QueryCopies.of(file, index)).filter(Files::exists);
    return new FactReader(refusedEntries, session).read(table, fact, keptQuery);
  }

  private void claim(TableName table, String use, YamlValue where) {
    if (table.schema().equalsIgnoreCase("tidemark")) {
      throw where.refuse(
          "The schema tidemark holds Tidemark's own tables. Put "
              + table.name()
              + " in another schema.");
    }
    String otherUse = taken.putIfAbsent(table, use);
    if (otherUse != null) {
      throw where.refuse(table + " is already " + otherUse + ". Choose another name.");
    }
  }

  private static List<ArchivedTable> archived(YamlValue archive) {
    List<ArchivedTable> tables = new ArrayList<>();
    Set<TableName> seen = new TreeSet<>(BY_NAME);
    for (YamlValue item : new Section(archive, List.of("tables")).items("tables")) {
      ArchivedTable table = ArchivedTable.read(item);
      if (!seen.add(table.table())) {
        throw item.refuse(table.table() + " is archived twice. Remove one.");
      }
      tables.add(table);
    }
    return List.copyOf(tables);
  }
}
