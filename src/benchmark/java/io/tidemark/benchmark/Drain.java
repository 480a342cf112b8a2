package io.tidemark.benchmark;

import io.tidemark.testing.Sales;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs each contender in turn on one backlog, and checks that their totals agree with the source.
 */
final class Drain {
  static final String TIDEMARK = "Tidemark";

  private static final String WARM = "Tidemark, warm";
  private static final String STATEMENT = "Single statement";
  private static final String FLINK_SQL = "Flink SQL";

  private final int runs;
  private final int otherRuns;
  private final Report report;
  private final Map<Backlog, SingleStatement> statements = new HashMap<>();
  private final Map<String, Contender> contenders = new LinkedHashMap<>();

  /** The median time, which is only a lower bound if the contender was cut off. */
  record Result(String contender, double seconds, boolean cutOff) {}

  Drain(int runs, int otherRuns, Duration cutOff, List<String> only, Report report) {
    this.runs = runs;
    this.otherRuns = otherRuns;
    this.report = report;
    contenders.put(TIDEMARK, Contender.tidemark(""));
    contenders.put("Tidemark, when-staged", Contender.tidemark(Pipeline.WHEN_STAGED));
    contenders.put(WARM, Contender.warmTidemark());
    contenders.put(
        "Tidemark, no sums in source", Contender.tidemark("tuning:\n  sum-in-source: never\n"));
    contenders.put(
        STATEMENT,
        backlog ->
            statements
                .computeIfAbsent(
                    backlog, any -> SingleStatement.overChanges(backlog.source(), report))
                .run());
    contenders.put(FLINK_SQL, new FlinkSql(cutOff));
    contenders.put("Bare scan, one connection", Contender::bareScan);
    contenders.keySet().removeIf(name -> only.stream().noneMatch(name::contains));
  }

  List<Result> compare(String workload, Backlog backlog) throws Exception {
    String expected = Backlog.checksum(backlog.source(), Sales.TABLE);
    Map<String, List<Contender.Run>> done = new LinkedHashMap<>();
    for (int round = 0; round < Math.max(runs, otherRuns); round++) {
      for (Map.Entry<String, Contender> contender : contenders.entrySet()) {
        List<Contender.Run> own =
            done.computeIfAbsent(contender.getKey(), any -> new ArrayList<>());
        int wanted =
            List.of(TIDEMARK, WARM, STATEMENT).contains(contender.getKey()) ? runs : otherRuns;
        // A second cut-off would add nothing to the first.
        if (round < wanted && own.stream().noneMatch(Contender.Run::cutOff)) {
          own.add(checked(contender.getKey(), contender.getValue().drain(backlog), expected));
        }
      }
    }
    List<Result> results = new ArrayList<>();
    done.forEach((name, own) -> results.add(summarize(workload, name, own)));
    for (Result tidemark : results) {
      for (Result other : results) {
        if (tidemark.contender().startsWith(TIDEMARK)
            && List.of(STATEMENT, FLINK_SQL).contains(other.contender())) {
          report.add(
              "%s: %s / %s, throughput%s"
                  .formatted(
                      workload,
                      tidemark.contender(),
                      other.contender(),
                      other.cutOff() ? ", at least" : ""),
              other.seconds() / tidemark.seconds());
        }
      }
    }
    return results;
  }

  static Contender.Run checked(String name, Contender.Run run, String expected) {
    if (run.checksum() != null) {
      Backlog.requireTotals(name, run.checksum(), expected);
    }
    return run;
  }

  private Result summarize(String workload, String name, List<Contender.Run> own) {
    Samples seconds = new Samples(own.stream().map(Contender.Run::seconds).toList());
    Samples startUp = new Samples(own.stream().map(Contender.Run::startUpSeconds).toList());
    boolean cutOff = own.stream().anyMatch(Contender.Run::cutOff);
    report.add(workload + ": " + name + (cutOff ? ", cut off at s" : ", s"), seconds);
    if (startUp.median() > 0) {
      report.add(workload + ": " + name + ", start-up s", startUp);
    }
    return new Result(name, seconds.median(), cutOff);
  }
}
