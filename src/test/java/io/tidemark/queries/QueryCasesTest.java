package io.tidemark.queries;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.config.FeedConfig;
import io.tidemark.explain.PlanText;
import io.tidemark.jdbc.Database;
import io.tidemark.queries.CaseFile.Kind;
import io.tidemark.queries.CaseFile.Section;
import io.tidemark.testing.Db;
import io.tidemark.testing.TestPipeline;
import io.tidemark.warehouse.control.PipelineState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the files of query cases. Each set of rows must be right by the file and by the source. */
class QueryCasesTest {
  /** Not the build's copy, since plans are written back. */
  private static final Path FOLDER = Path.of("src/test/resources/queries");

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  /** By fact: the SQL that gives its rows on the source. */
  private final Map<String, String> oracles = new LinkedHashMap<>();

  /** By fact: the last rows that the file has given. */
  private final Map<String, Section> expected = new HashMap<>();

  static List<String> files() throws IOException {
    try (Stream<Path> files = Files.list(FOLDER)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.startsWith(System.getProperty("tidemark.cases", "")))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("files")
  void eachFactHasItsPlanAndItsRowsAfterEachChange(String name) throws IOException {
    CaseFile file = CaseFile.read(FOLDER.resolve(name));
    List<List<Section>> steps = file.steps();
    assertThat(steps).as("the load and the changes").hasSizeGreaterThan(1);
    define(file);

    pipeline.init().start().awaitLoaded();
    assertStep(steps.get(0), "0");
    String loaded = lastAuditId();
    Map<String, Section> rowsOfLoad = Map.copyOf(expected);

    for (List<Section> step : steps.subList(1, steps.size())) {
      String before = lastAuditId();
      pipeline.source.execute(step.get(0).text());
      pipeline.awaitPublished();
      assertThat(pipeline.warehouse.count("dim.Audit WHERE AuditID > " + before))
          .as("%s: publishes of one transaction", step.get(0).place())
          .isLessThanOrEqualTo(1);
      assertStep(step, before);
      pipeline.cli("verify").exitsWith(0);
    }

    String last = lastAuditId();
    pipeline.cli("resync", "--wait").exitsWith(0);
    assertThat(lastAuditId()).as("the last audit row, after a resync").isEqualTo(last);
    expected
        .values()
        .forEach(rows -> assertView("_" + pipeline.asOfMark(), rows, "after a resync"));
    rowsOfLoad.values().forEach(rows -> assertView("_AsOfAudit(" + loaded + ")", rows, "later"));
    assertPlans(file);
  }

  private void define(CaseFile file) {
    Db source = pipeline.source;
    source.execute("CREATE SCHEMA dbo");
    file.all(Kind.TABLES).forEach(tables -> source.execute(tables.text()));
    source.execute(
        Stream.concat(
                Stream.of("CALL sys.sp_cdc_enable_db()"),
                source.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'dbo'").stream()
                    .map("CALL sys.sp_cdc_enable_table('dbo', '%s', NULL)"::formatted))
            .toArray(String[]::new));

    List<Section> facts = file.all(Kind.QUERY, Kind.FACT);
    pipeline.define(facts.stream().map(QueryCasesTest::yaml).collect(joining("", "facts:\n", "")));
    Stream.concat(facts.stream(), file.all(Kind.ORACLE).stream())
        .forEach(section -> oracles.put(section.name(), section.text()));
  }

  private static String yaml(Section fact) {
    String keys = fact.kind() == Kind.QUERY ? "query: |\n" + fact.text().indent(2) : fact.text();
    return "  - table: fact." + fact.name() + "\n" + keys.indent(4);
  }

  private void assertStep(List<Section> step, String auditIdBefore) {
    for (Section section : step) {
      if (section.kind() == Kind.ROWS) {
        expected.put(section.name(), section);
      } else if (section.kind() == Kind.APPENDED) {
        String columns = String.join(", ", section.columns());
        assertThat(
                pipeline.warehouse.rows(
                    "SELECT %s FROM fact.%s WHERE AuditID > %s"
                        .formatted(columns, section.name(), auditIdBefore)))
            .as(section.place())
            .containsExactlyInAnyOrderElementsOf(section.rows());
      }
    }
    String when = "after " + step.get(0).place();
    assertThat(expected.keySet()).as("facts with rows " + when).isEqualTo(oracles.keySet());
    for (Section rows : expected.values()) {
      assertThat(pipeline.source.rows(oracles.get(rows.name())))
          .as("%s: %s by SQL on the source, %s", rows.place(), rows.name(), when)
          .containsExactlyInAnyOrderElementsOf(rows.rows());
      assertView("_Current", rows, when);
    }
    pipeline.assertAuditAgrees(
        oracles.keySet().stream().map("fact."::concat).toArray(String[]::new));
  }

  private void assertView(String suffix, Section rows, String when) {
    String query = "SELECT * FROM fact." + rows.name() + suffix;
    assertThat(pipeline.warehouse.columns(query))
        .as("%s: columns", rows.place())
        .isEqualTo(rows.columns().stream().map(name -> name.toLowerCase(Locale.ROOT)).toList());
    assertThat(pipeline.warehouse.rows(query))
        .as("%s: %s%s, %s", rows.place(), rows.name(), suffix, when)
        .containsExactlyInAnyOrderElementsOf(rows.rows());
  }

  /** Last, so that a plan is only ever written into a file whose rows are right. */
  private void assertPlans(CaseFile file) throws IOException {
    Map<String, String> plans = storedPlans();
    assertThat(file.all(Kind.PLAN))
        .extracting(Section::name)
        .as("facts with a plan")
        .containsExactlyInAnyOrderElementsOf(plans.keySet());
    if (Boolean.getBoolean("tidemark.rewritePlans")) {
      file.rewrite(each -> each.kind() == Kind.PLAN ? each.withText(plans.get(each.name())) : each);
      return;
    }
    for (Section plan : file.all(Kind.PLAN)) {
      assertThat(plans.get(plan.name()))
          .as("%s: if the new plan is meant, run with -Dtidemark.rewritePlans=true", plan.place())
          .isEqualTo(plan.text());
    }
  }

  private Map<String, String> storedPlans() {
    FeedConfig config = pipeline.config();
    Map<String, String> plans = new HashMap<>();
    try (Database warehouse = new Database(config.warehouse(), config.tuning())) {
      for (var fact : warehouse.call(sql -> PipelineState.read(sql, config.name())).facts()) {
        plans.put(
            fact.definition().table().name(),
            PlanText.of(fact.definition(), warehouse.dialect(), Map.of()).strip());
      }
    }
    return plans;
  }

  private String lastAuditId() {
    return pipeline.warehouse.value("SELECT COALESCE(MAX(AuditID), 0) FROM dim.Audit");
  }
}
