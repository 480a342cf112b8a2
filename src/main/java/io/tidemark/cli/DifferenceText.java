package io.tidemark.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.TextNode;
import io.tidemark.ir.FactDefinition;
import io.tidemark.jdbc.Values;
import io.tidemark.model.Key;
import io.tidemark.model.Mark;
import io.tidemark.model.Printable;
import io.tidemark.model.TableName;
import io.tidemark.verify.AnswerOutcome;
import io.tidemark.verify.ClosedOutcome;
import io.tidemark.verify.Difference;
import io.tidemark.verify.FactOutcome;
import io.tidemark.verify.HiddenOutcome;
import io.tidemark.verify.VerifyReport;
import io.tidemark.warehouse.control.StoredFact;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Lists, for people, the lowest keys that differ in each fact. */
final class DifferenceText implements VerifyReport {
  static final int DEFAULT_LIMIT = 50;

  private static final Comparator<Difference> BY_KEY =
      Comparator.comparing(Difference::key, Key::compareByValues);

  private final PrintWriter out;
  private final int limit;
  private final PriorityQueue<Difference> lowest = new PriorityQueue<>(BY_KEY.reversed());
  private @Nullable FactDefinition fact;
  private boolean resyncHelps;

  DifferenceText(PrintWriter out, int limit) {
    this.out = out;
    this.limit = limit;
  }

  @Override
  public void begin(Mark mark) {
    out.printf("Compared at %s, committed %s.%n", mark.lsn(), Values.text(mark.time()));
  }

  @Override
  public void beginFact(FactDefinition next) {
    fact = next;
    lowest.clear();
  }

  @Override
  public void difference(Difference difference) {
    lowest.add(difference);
    if (lowest.size() > limit) {
      lowest.remove();
    }
  }

  @Override
  public void endFact(FactOutcome outcome) {
    Difference.Counts counts = outcome.counts();
    FactDefinition done = requireNonNull(fact);
    AnswerOutcome answer = outcome.answer();
    if (answer != null && answer.differing() > 0) {
      print(done, answer);
    } else if (answer != null && answer.tied()) {
      out.printf(
          "%s has the source's totals. Its view differs from its query in %s rows, which may both"
              + " be right: the query leaves the order of some rows open. Add a unique column to"
              + " its ORDER BY.%n",
          done.table(), answer.counts().differing());
    } else if (counts.differing() == 0 && outcome.bySums()) {
      out.printf("%s matches the source, by its sums.%n", done.table());
    } else if (counts.differing() == 0) {
      out.printf("%s matches the source. Keys compared: %s.%n", done.table(), counts.compared());
    } else {
      out.printf(
          "%s differs from the source in %s of %s keys%s:%n",
          done.table(),
          counts.differing(),
          counts.compared(),
          outcome.bySums() ? " that its sums led to" : "");
      lowest.stream().sorted(BY_KEY).forEach(difference -> print(done, difference));
      if (counts.differing() > lowest.size()) {
        out.printf("  and %s more.%n", counts.differing() - lowest.size());
      }
    }
    for (HiddenOutcome table : outcome.hidden()) {
      if (table.counts().differing() > 0) {
        out.printf(
            "%s, from which the join of %s is kept up, differs from %s in %s of %s keys.%n",
            table.name(),
            done.table(),
            table.source() == null ? "the tables that it is made from" : table.source(),
            table.counts().differing(),
            table.counts().compared());
      }
    }
    if (outcome.totalsDiffering() != null && outcome.totalsDiffering() > 0) {
      out.printf(
          "%s differs from the sums of %s in %s keys.%n",
          StoredFact.totalsOf(done.table()), done.table(), outcome.totalsDiffering());
    }
    if (outcome.historyDiffering() != null && outcome.historyDiffering() > 0) {
      out.printf(
          "The present versions in %s differ from %s in %s rows.%n",
          StoredFact.historyOf(done.table()), done.table(), outcome.historyDiffering());
    }
    if (outcome.closed() != null) {
      print(outcome.closed());
    }
    resyncHelps |=
        outcome.forResync() > 0 && (outcome.closed() == null || outcome.closed().intact());
    out.flush();
  }

  private void print(FactDefinition done, AnswerOutcome answer) {
    if (answer.failure() != null) {
      out.printf("%s has the source's totals. %s%n", done.table(), answer.failure());
      return;
    }
    out.printf(
        "%s has the source's totals, but its view differs from its query in %s of %s rows:%n",
        done.table(), answer.counts().differing(), answer.counts().compared());
    for (AnswerOutcome.Stray stray : answer.strays().stream().limit(limit).toList()) {
      StringJoiner row = new StringJoiner(", ");
      for (int i = 0; i < stray.values().size(); i++) {
        row.add(done.shownColumns().get(i).name() + "=" + text(stray.values().get(i)));
      }
      out.printf("  only the %s has %s%n", stray.inQuery() ? "query" : "view", row);
    }
    out.println(
        "A resync will not help. Run `tidemark init`. If they still differ, that is a fault of"
            + " Tidemark: please report it.");
  }

  private void print(ClosedOutcome closed) {
    String keys = "the keys with " + Printable.of(closed.closing().toString());
    StatusText.unsettled(closed.closing(), closed.unsettled()).forEach(out::println);
    if (!closed.intact()) {
      out.printf(
          "The closed totals, of %s, have been altered. No resync mends that. Restore the rows, or"
              + " accept them with `tidemark close --reseal`.%n",
          keys);
      return;
    }
    out.printf("The closed totals, of %s, are as they were closed.%n", keys);
    if (closed.unseen() > 0) {
      out.printf(
          "Note: the source has lost or changed %s of them unseen by CDC. That is no drift.%n",
          closed.unseen());
    }
  }

  @Override
  public void skipped(TableName table, String dimension) {
    out.printf("%s was not compared, since it has no dimension %s.%n", table, dimension);
  }

  @Override
  public void end(boolean matches) {
    if (resyncHelps) {
      out.println("Run `tidemark resync` to append the corrections.");
    }
  }

  private void print(FactDefinition done, Difference difference) {
    StringJoiner key = new StringJoiner(", ").setEmptyValue("the grand total");
    List<@Nullable Object> values = difference.key().values();
    for (int i = 0; i < values.size(); i++) {
      key.add(done.dimensions().get(i).name() + "=" + text(values.get(i)));
    }
    out.println("  " + key);
    for (int i = 0; i < done.measures().size(); i++) {
      BigDecimal source = difference.source().get(i);
      BigDecimal facts = difference.facts().get(i);
      if (source.compareTo(facts) != 0) {
        out.printf(
            "    %s: source %s, facts %s%n",
            done.measures().get(i).name(), Values.text(source), Values.text(facts));
      }
    }
  }

  /** Text is quoted, and what a terminal would obey or hide is escaped. */
  private static String text(@Nullable Object value) {
    if (value instanceof String text) {
      return Printable.of(TextNode.valueOf(text).toString());
    }
    return value == null ? "NULL" : Values.text(value);
  }
}
