package io.tidemark.draft;

import io.tidemark.compile.Compiler;
import io.tidemark.sql.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The drafted query's columns, and those that it offers, each under a name of its own. */
final class SelectList {
  private static final String COUNT = "NumRows";

  /** Leaves room in PostgreSQL's 63 bytes for the number that a clash adds. */
  private static final int NAME_BYTES = 58;

  /** Tidemark's own columns of a fact, and those that PostgreSQL gives every table. */
  private static final List<String> TAKEN =
      List.of(
          COUNT,
          "AuditID",
          "SourceRows",
          "Source",
          "tableoid",
          "xmin",
          "xmax",
          "cmin",
          "cmax",
          "ctid");

  private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final List<Item> dimensions = new ArrayList<>();
  private final List<Item> measures = new ArrayList<>();
  private final List<String> offers = new ArrayList<>();
  private final List<String> omissions = new ArrayList<>();

  private boolean dated;

  record Item(String value, String name, boolean summed) {
    String sql() {
      String spelled = Names.inSql(name);
      return value.matches("\\w+\\..*") && value.substring(value.indexOf('.') + 1).equals(spelled)
          ? value
          : value + " AS " + spelled;
    }
  }

  SelectList() {
    names.addAll(TAKEN);
  }

  /** The name if it is free, or else the qualified one, with a number if need be. */
  String claim(String wanted, String qualified) {
    String name = Quoting.shortened(wanted.strip(), NAME_BYTES);
    String stem = Quoting.shortened(qualified.strip(), NAME_BYTES);
    for (int number = 1; !names.add(name); number++) {
      name = number == 1 ? stem : stem + "_" + number;
    }
    return name;
  }

  /** One place is kept for the count of rows. */
  boolean isFull() {
    return dimensions.size() + measures.size() + 1 == Compiler.MAX_COLUMNS;
  }

  void add(Item item) {
    (item.summed() ? measures : dimensions).add(item);
  }

  /** The remark may be empty. */
  void offer(Item item, String remark) {
    offers.add(Quoting.comment(", " + item.sql() + (remark.isEmpty() ? "" : "  -- " + remark)));
  }

  void omit(String what, String reason) {
    omissions.add(Quoting.comment("Left out " + what + ": " + reason));
  }

  void setDated() {
    dated = true;
  }

  /** Whether a date is among its dimensions. */
  boolean isDated() {
    return dated;
  }

  boolean groupsBy(String value) {
    return dimensions.stream().anyMatch(item -> item.value().equals(value));
  }

  List<String> dimensionNames() {
    return dimensions.stream().map(Item::name).toList();
  }

  List<String> measureNames() {
    List<String> all = new ArrayList<>(measures.stream().map(Item::name).toList());
    all.add(COUNT);
    return all;
  }

  List<String> query(List<String> from) {
    List<String> items = new ArrayList<>();
    if (!dimensions.isEmpty()) {
      items.add(Quoting.comment("Dimensions. Each is also in GROUP BY."));
    }
    dimensions.forEach(item -> items.add(item.sql() + ","));
    items.add(
        Quoting.comment("Measures, chosen by their names. Remove any sum that means nothing."));
    measures.forEach(item -> items.add(item.sql() + ","));
    items.add("COUNT_BIG(*) AS " + COUNT);
    if (!offers.isEmpty()) {
      items.add(Quoting.comment("More columns. Add each that is no SUM to GROUP BY too."));
    }
    items.addAll(offers);
    items.addAll(omissions);

    List<String> lines = new ArrayList<>(List.of("SELECT"));
    items.forEach(item -> lines.add("  " + item));
    lines.addAll(from);
    for (int i = 0; i < dimensions.size(); i++) {
      lines.add(
          (i == 0 ? "GROUP BY " : "  ")
              + dimensions.get(i).value()
              + (i < dimensions.size() - 1 ? "," : ""));
    }
    return lines;
  }
}
