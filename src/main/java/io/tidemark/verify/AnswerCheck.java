package io.tidemark.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.config.FeedConfig;
import io.tidemark.config.Sources;
import io.tidemark.delta.FinishQuery;
import io.tidemark.delta.Ties;
import io.tidemark.ir.FactDefinition;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Faults;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.source.cdc.Progress;
import io.tidemark.source.cdc.SourceTotals.Scan;
import io.tidemark.source.plan.OwnQuery;
import io.tidemark.spill.Totals;
import io.tidemark.spill.Workspace;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.fact.FactErrors;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.ShownRows;
import io.tidemark.warehouse.install.TotalsView;
import io.tidemark.warehouse.state.HiddenTable;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares a fact's view with the user's own query, which the source runs in the snapshot that it
 * scans for the totals. That result does not come from the plan, so it shows the plan's mistakes.
 *
 * <p>If neither side has moved since the mark, the two results must be equal. Otherwise they are of
 * different moments, and three comparisons link them: first the query with the plan and the view's
 * SQL over the snapshot's totals; then those totals with the fact's, which {@link Comparison} does;
 * and last the view's SQL over the fact's totals with the view itself.
 */
final class AnswerCheck {
  private final Workspace workspace;
  private final StoredFact stored;
  private final FactDefinition fact;
  private final OwnQuery query;
  private final Answer ofQuery;
  private final SourceJoin snapshot;

  /** How many rows the scan has sent to undo changes after the mark. With 0, there were none. */
  private long woundBack;

  /** The source has refused one fact's query, which has ended the snapshot. */
  static final class QueryFails extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final transient TableName fact;
    final transient @Nullable AnswerOutcome outcome;

    private QueryFails(TableName fact, @Nullable AnswerOutcome outcome) {
      this.fact = fact;
      this.outcome = outcome;
    }
  }

  AnswerCheck(Workspace workspace, StoredFact stored, FactDefinition fact, OwnQuery query) {
    this.workspace = workspace;
    this.stored = stored;
    this.fact = fact;
    this.query = query;
    this.ofQuery = new Answer(fact.plan(), workspace);
    this.snapshot = new SourceJoin(workspace, fact);
  }

  /** Wraps an input's scan, so that this check also gets the rows that the snapshot shows. */
  Scan watching(int input, Scan scan) {
    return new Scan(
        scan.query(),
        scan.instance(),
        scan.out().andThen(row -> woundBack++),
        snapshot.input(input).andThen(row -> woundBack--),
        scan.only());
  }

  void ask(Sql source) throws SQLException {
    try {
      query.run(source, ofQuery::add);
    } catch (SQLException e) {
      Faults.throwIfTransient(e);
      // A fact of plain sums has wider totals than its query, so an overflow there is no drift.
      boolean roomier = fact.plan().computesNothing() && Faults.isOverflow(e);
      throw new QueryFails(
          fact.table(),
          roomier
              ? null
              : AnswerOutcome.failed("Its query fails on the source: " + Faults.said(e)));
    }
  }

  /** {@code auditId} is the last audit id at the mark. */
  AnswerOutcome compare(Database warehouse, FeedConfig config, long auditId, Progress progress) {
    progress.step("holding " + fact.table() + " against its query");
    Duration patience = config.tuning().scanTimeout();
    try {
      return new CurrentSettings(warehouse, config.name())
          .read(
              stored,
              now ->
                  warehouse.call(
                      sql ->
                          compare(
                              sql.withTimeout(patience), now, config.name(), auditId, progress)));
    } catch (TidemarkException e) {
      if (!FactErrors.isOfAValue(e)) {
        throw e;
      }
      return AnswerOutcome.failed("Its view fails. Select from it to see why.");
    }
  }

  private AnswerOutcome compare(
      Sql sql, StoredFact now, String feed, long auditId, Progress progress) throws SQLException {
    String current = current(sql, now);
    // The results cannot be compared directly if the fact is closed, or the query reads the clock.
    // Nor can a grand total of one of several sources: without rows, the view has none for it.
    boolean sameRows =
        now.closing() == null
            && query.now() == null
            && (now.source() == null
                || fact.plan().parts().stream().noneMatch(part -> part.groupBy().isEmpty()));
    if (woundBack == 0 && sameRows && !hasMoved(sql, feed, auditId)) {
      Answer shown = read(sql, current);
      Tied tied = tiesIn(sql, now.hiddenTables(), FactTable.of(sql, now).totals("1 = 1"));
      if (!hasMoved(sql, feed, auditId)) {
        AnswerOutcome outcome = againstQuery(shown, tied, progress);
        // A tie can explain a difference from the query, but none from the view's own SQL.
        AnswerOutcome ofView =
            outcome.tied() ? viewAgainstItsSql(sql, now, current, progress) : outcome;
        return ofView.differing() > 0 ? ofView : outcome;
      }
    }
    AnswerOutcome ofView = viewAgainstItsSql(sql, now, current, progress);
    return ofView.differing() > 0
        ? ofView
        : snapshot.finish(sql, (totals, tables) -> overSnapshot(sql, totals, tables, progress));
  }

  /** The deepest place at which an ORDER BY leaves rows tied. */
  private enum Tied {
    NOWHERE,
    IN_THE_VIEWS,
    IN_A_LAYER
  }

  private AnswerOutcome againstQuery(Answer shown, Tied tied, Progress progress) {
    Optional<List<Integer>> settled =
        tied == Tied.IN_THE_VIEWS
            ? SettledColumns.of(requireNonNull(fact.plan().finish()))
            : Optional.empty();
    if (settled.isPresent()) {
      return ofQuery.compareTied(shown, settled.get(), workspace, progress);
    }
    AnswerOutcome outcome = ofQuery.compare(shown, progress);
    return tied != Tied.NOWHERE && outcome.differing() > 0 ? outcome.asTied() : outcome;
  }

  private Tied tiesIn(Sql sql, Map<Integer, HiddenTable> hidden, String totals)
      throws SQLException {
    String now = query.nowIn(sql.dialect());
    if (findsAny(sql, Ties.inLayers(sql.dialect(), fact.plan(), hidden, now))) {
      return Tied.IN_A_LAYER;
    }
    return findsAny(sql, Ties.inViews(sql.dialect(), fact.plan(), totals, now))
        ? Tied.IN_THE_VIEWS
        : Tied.NOWHERE;
  }

  private static boolean findsAny(Sql sql, List<String> counts) throws SQLException {
    for (String count : counts) {
      if (sql.number(count) > 0) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasMoved(Sql sql, String feed, long auditId) throws SQLException {
    return sql.number(
            "SELECT COUNT(*) FROM tidemark.Publish WHERE Pipeline = ? AND AuditID > ?",
            feed,
            auditId)
        > 0;
  }

  /** This source's rows of the view, with the columns in the query's order. */
  private String current(Sql sql, StoredFact now) throws SQLException {
    TableShape view = TableShape.of(sql, fact.table().withSuffix("_Current"));
    return "SELECT %s FROM %s%s"
        .formatted(
            fact.shownColumns().stream()
                .map(each -> view.quoted(each.name()))
                .collect(joining(", ")),
            view.quoted(),
            now.source() == null ? "" : isOwn(sql, view.quoted(Sources.COLUMN), now));
  }

  private static String isOwn(Sql sql, String column, StoredFact now) {
    return " WHERE " + column + " = " + sql.dialect().literal(requireNonNull(now.source()));
  }

  private Answer read(Sql sql, String rows) throws SQLException {
    Answer answer = new Answer(fact.plan(), workspace);
    sql.stream(rows, answer::add);
    return answer;
  }

  /**
   * Compares the view with the SQL that it should run. It is one statement, so no publish can come
   * between the two.
   */
  private AnswerOutcome viewAgainstItsSql(
      Sql sql, StoredFact now, String current, Progress progress) throws SQLException {
    Answer meant = new Answer(fact.plan(), workspace);
    Answer shown = new Answer(fact.plan(), workspace);
    sql.stream(
        "SELECT %s, 1 FROM (%s) m%s UNION ALL SELECT s.*, 0 FROM (%s) s"
            .formatted(
                String.join(", ", ShownRows.names(now.newest(), false)),
                TotalsView.currentOf(sql, now),
                now.source() == null ? "" : isOwn(sql, FactTable.SOURCE, now),
                current),
        row -> (row.getInt(fact.shownColumns().size() + 1) == 1 ? meant : shown).add(row));
    return meant.compare(shown, progress);
  }

  private AnswerOutcome overSnapshot(
      Sql sql, Totals ofFact, Map<Integer, HiddenTable> tables, Progress progress)
      throws SQLException {
    StagingTable like =
        new StagingTable(fact.inputs().size(), StagingTable.Layout.ofColumns(fact.plan()));
    TableName totals = TemporaryTotals.create(sql, like, ofFact);
    List<String> names = ShownRows.names(stored.newest(), false);
    Answer answer =
        read(
            sql,
            new FinishQuery(
                    sql.dialect(),
                    fact.plan(),
                    fact.table(),
                    any -> false,
                    Set.of(),
                    null,
                    names,
                    names)
                .over("SELECT * FROM " + totals, query.nowIn(sql.dialect())));
    Tied tied = tiesIn(sql, tables, "SELECT * FROM " + totals);
    sql.execute("DROP TABLE " + totals);
    return againstQuery(answer, tied, progress);
  }
}
