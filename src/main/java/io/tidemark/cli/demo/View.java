package io.tidemark.cli.demo;

import java.io.PrintWriter;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Help.Ansi;

/** What the demo shows: redrawn in place on a terminal, and line after line anywhere else. */
public abstract sealed class View permits LiveView, PlainView {
  private static final int DIFFERENCES_SHOWN = 10;
  private static final String CHANGE_COLUMNS = "  %-26s %7s %11s %8s %s %7s";
  private static final String TOTAL_COLUMNS = "  %-26s %9s %12s %23s";

  private static final String MART_COLUMNS = "  %-9s %10s %13s      %-9s %s";

  static final List<String> CHANGE_HEADING =
      List.of(
          "@|bold One sale in the source       The rows that it appends to the facts|@",
          "@|faint "
              + CHANGE_COLUMNS.formatted(
                  "", "AuditID", "Salesperson", "Quantity", "  Revenue", "After")
              + "|@");

  /** How far the demo has come. */
  record Progress(
      Duration elapsed, Duration length, Shop.Counts changes, Standing standing, Mart mart) {}

  private final PrintWriter out;
  private final Ansi ansi;

  View(PrintWriter out, Ansi ansi) {
    this.out = out;
    this.ansi = ansi;
  }

  public static View on(PrintWriter out, Ansi ansi) {
    return ansi.enabled() && !"dumb".equals(System.getenv("TERM"))
        ? new LiveView(out)
        : new PlainView(out);
  }

  abstract void add(FollowedSale.Result result);

  abstract void update(Progress progress);

  abstract void finish(Progress progress);

  final void conclude(Comparison comparison) {
    print("");
    if (comparison.matches()) {
      print(
          format(
              "@|bold,green Source and facts match|@: SQL gives the same values for all %,d keys.",
              comparison.keys()));
      return;
    }
    print(
        format(
            "@|bold,red Source and facts differ|@ for %,d of %,d keys:",
            comparison.differences().size(), comparison.keys()));
    comparison.differences().stream().limit(DIFFERENCES_SHOWN).forEach(line -> print("  " + line));
  }

  /** Takes picocli's markup for colours. */
  final void print(String text) {
    out.println(ansi.string(text));
  }

  static List<String> lines(FollowedSale.Result result) {
    List<String> lines = new ArrayList<>();
    for (FollowedSale.FactRow row : result.rows()) {
      boolean first = lines.isEmpty();
      lines.add(
          format(
                  CHANGE_COLUMNS,
                  first ? result.change() : "",
                  row.auditId(),
                  row.salesPerson(),
                  row.quantity() == 0 ? "0" : format("%+d", row.quantity()),
                  format(
                      "@|%s %+9.2f|@", row.revenue().signum() < 0 ? "red" : "green", row.revenue()),
                  first ? seconds(result.after()) : "")
              .stripTrailing());
    }
    return lines;
  }

  static List<String> lines(Progress progress) {
    return Stream.of(lines(progress.mart()), List.of(""), totals(progress))
        .flatMap(List::stream)
        .toList();
  }

  /** The best sellers, and beside them the moving product's history. */
  private static List<String> lines(Mart mart) {
    List<String> lines = new ArrayList<>();
    lines.add(
        format(
            "@|bold %-41s Product %s's history, in a dimension|@",
            "Best sellers, from a query with a window", Shop.MOVING_PRODUCT));
    for (int i = 0; i < mart.bestSellers().size(); i++) {
      Mart.BestSeller best = mart.bestSellers().get(i);
      Mart.Version version = i < mart.versions().size() ? mart.versions().get(i) : null;
      lines.add(
          format(
                  MART_COLUMNS,
                  best.category(),
                  "product " + best.product(),
                  format("%,.2f", best.revenue()),
                  version == null ? "" : version.category(),
                  version == null ? "" : until(version))
              .stripTrailing());
    }
    return lines;
  }

  private static String until(Mart.Version version) {
    OffsetDateTime end = version.until();
    return end == null ? "now" : format("until %tT", end.atZoneSameInstant(ZoneId.systemDefault()));
  }

  private static List<String> totals(Progress progress) {
    Standing standing = progress.standing();
    return List.of(
        "@|bold Meanwhile|@ " + changes(progress.changes()),
        "@|faint " + TOTAL_COLUMNS.formatted("", "Rows", "Quantity", "Revenue") + "|@",
        line(Shop.TABLE, standing.source()),
        line("fact.SalesDetail", standing.facts()),
        "",
        format(
            "@|bold Mark|@ @|cyan %s|@    @|bold Lag|@ @|cyan %s|@    %s",
            standing.mark(), seconds(standing.lag()), clock(progress)));
  }

  static String changes(Shop.Counts counts) {
    return format(
        "%,d sales inserted, %,d changed, %,d deleted",
        counts.inserted(), counts.changed(), counts.deleted());
  }

  static String seconds(Duration duration) {
    return format("%.1f s", duration.toMillis() / 1000.0);
  }

  private static String clock(Progress progress) {
    return progress.elapsed().toSeconds() + " of " + progress.length().toSeconds() + " s";
  }

  private static String line(String table, Standing.Totals totals) {
    return format(
        TOTAL_COLUMNS,
        table,
        format("%,d", totals.rows()),
        format("%,d", totals.quantity()),
        format("%,.2f", totals.revenue()));
  }

  @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not a dependency.
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
