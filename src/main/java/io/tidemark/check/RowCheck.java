package io.tidemark.check;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.Mark;
import io.tidemark.protocol.LowMarks;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.CommitLog;
import io.tidemark.source.cdc.FailingExpression;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.plan.PlannedFact;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a source row that an expression fails on, and shows it. It scans every table in use.
 */
record RowCheck(Sql sql, Findings findings) {

  /** With a {@code mark}, the changes after it are searched too. */
  void run(PlannedFact fact, @Nullable Mark mark) throws SQLException {
    List<FailingExpression.Failure> failures = new ArrayList<>();
    for (InputQuery input : fact.inputs()) {
      List<CaptureInstance> instances = input.table().instancesWith(input.used());
      FailingExpression.thorough(sql, input, instances.get(0)).inTable().ifPresent(failures::add);
      if (mark != null) {
        LowMarks marks = new Catalog(sql).lowMarksAfter(mark.lsn());
        CaptureInstance whole =
            instances.stream()
                .filter(each -> marks.pass(each.identity()))
                .findFirst()
                .orElse(instances.get(0));
        FailingExpression.thorough(sql, input, whole)
            .inChanges(mark.lsn(), new CommitLog(sql).capturedMax())
            .ifPresent(failures::add);
      }
    }
    failures.forEach(failure -> findings.problem(ErrorCode.DATABASE_ERROR, failure.withValues()));
    if (failures.isEmpty()) {
      findings.ok(
          "The source can evaluate the expressions of %s for every row."
              .formatted(fact.definition().table()));
    }
  }
}
