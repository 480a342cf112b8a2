package io.tidemark.check;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.source.plan.ViewTrial;
import java.sql.SQLException;
import java.util.List;

/** Says of each view of a source whether a fact can keep it. */
public final class ViewSurvey {
  private ViewSurvey() {}

  /** A view that cannot be kept is a warning, since no fact needs it yet. */
  public static Findings of(Sql source, FeedConfig config) throws SQLException {
    Findings findings = new Findings();
    List<TableName> views = SourceDialect.of(source.dialect()).views(source);
    if (views.isEmpty()) {
      findings.warning("This login sees no view in the source.");
    }
    for (TableName view : views) {
      ViewTrial.Verdict verdict = new ViewTrial(source, config).of(view);
      if (verdict.obstacles().isEmpty()) {
        findings.ok(
            "%s can be kept. It reads %s."
                .formatted(
                    view,
                    verdict.tables().stream().map(TableName::toString).collect(joining(", "))));
      } else {
        findings.warning(
            view + " cannot be kept as it is.\n" + String.join("\n", verdict.obstacles()));
      }
    }
    return findings;
  }
}
