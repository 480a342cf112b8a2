package io.tidemark.draft;

import static java.util.stream.Collectors.joining;

import io.tidemark.compile.Compiler;
import io.tidemark.draft.Joins.Parent;
import io.tidemark.draft.SelectList.Item;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.plan.QueryTrial;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chooses the drafted fact's dimensions and measures, and offers the other columns. */
final class Columns {
  private static final Pattern LINES =
      Pattern.compile("(?i)(line|detail|item|position|row|entry|entrie)s?$");

  /**
   * The most columns offered for each parent. All columns of 23 wide tables would not fit in a
   * pipeline file.
   */
  private static final int MAX_OFFERS = 50;

  private static final String GROSS_AMOUNT = "GrossAmount";

  private final QueryTrial trial;
  private final Joins joins;
  private final Use root;
  private final Sums sums;
  private final SelectList list = new SelectList();
  private @Nullable Candidate day;

  /** A column of the fact's table, or of a parent. */
  private record Candidate(Use use, SourceColumn column, Role role) {}

  private Columns(QueryTrial trial, Joins joins) throws SQLException {
    this.trial = trial;
    this.joins = joins;
    this.root = joins.root();
    this.sums = new Sums(usableNumbers());
  }

  static SelectList choose(QueryTrial trial, Joins joins) throws SQLException {
    Columns columns = new Columns(trial, joins);
    columns.chooseDay();
    for (Candidate own : candidates(columns.root, List.of())) {
      columns.place(own, own.column().name(), columns.root.table().name().name());
    }
    columns.addGrossAmount();
    for (Parent parent : joins.parents()) {
      columns.placeAll(parent);
    }
    return columns.list;
  }

  private static List<Candidate> candidates(Use use, List<Integer> except) {
    return use.table().columns().stream()
        .filter(column -> !except.contains(column.id()))
        .map(column -> new Candidate(use, column, Role.of(column, use.keys())))
        .toList();
  }

  /** A parent's key is left out, since it equals the foreign key. */
  private static List<Candidate> candidates(Parent parent) {
    return candidates(parent.use(), parent.key().parentColumns());
  }

  /**
   * Chooses one date to group by: the table's first, or else one of the parent that is most likely
   * its header, as an order is of its lines.
   */
  private void chooseDay() throws SQLException {
    List<Candidate> all = new ArrayList<>(candidates(root, List.of()));
    joins.parents().stream()
        .filter(parent -> !isSelf(parent))
        .sorted(
            Comparator.comparing((Parent parent) -> -sharedStart(parent))
                .thenComparing(
                    parent -> !root.keys().primary().containsAll(parent.key().columns())))
        .forEach(parent -> all.addAll(candidates(parent)));
    for (Candidate each : all) {
      if (each.role() == Role.DATE
          && !Role.notesEdits(each.column())
          && !each.column().masked()
          && obstacle(each, true).isEmpty()) {
        day = each;
        list.setDated();
        return;
      }
    }
  }

  /**
   * How long a start the two table names share, in steps of three letters, so that a chance first
   * letter does not count.
   */
  private int sharedStart(Parent parent) {
    String own = root.table().name().name().toLowerCase(Locale.ROOT);
    String other = parent.use().table().name().name().toLowerCase(Locale.ROOT);
    int length = 0;
    while (length < own.length() && other.startsWith(own.substring(0, length + 1))) {
      length++;
    }
    return length / 3;
  }

  private boolean isSelf(Parent parent) {
    return parent.use().table().equals(root.table());
  }

  /** The quantity times the price, which unlike the price can be summed. */
  private void addGrossAmount() {
    List<SourceColumn> factors = sums.quantityAndPrice();
    if (!factors.isEmpty() && !list.isFull()) {
      String value = factors.stream().map(root::sql).collect(joining(" * ", "SUM(", ")"));
      list.add(new Item(value, list.claim(GROSS_AMOUNT, GROSS_AMOUNT), true));
    }
  }

  private List<SourceColumn> usableNumbers() throws SQLException {
    List<SourceColumn> numbers = new ArrayList<>();
    for (Candidate each : candidates(root, List.of())) {
      if (each.role() == Role.NUMBER
          && !each.column().masked()
          && obstacle(each, each.column().computed()).isEmpty()) {
        numbers.add(each.column());
      }
    }
    return numbers;
  }

  private void placeAll(Parent parent) throws SQLException {
    boolean repeated =
        isSelf(parent)
            || joins.parents().stream()
                    .filter(other -> other.use().table().equals(parent.use().table()))
                    .count()
                > 1;
    List<SourceColumn> key = root.columns(parent.key().columns());
    String qualifier =
        repeated
            ? key.get(key.size() - 1).name().replaceFirst("(?i)(?<=.)_?id$", "")
            : parent.use().table().name().name();
    int others = 0;
    for (Candidate each : candidates(parent)) {
      if (isWanted(each) || ++others <= MAX_OFFERS) {
        String name = each.column().name();
        place(each, repeated ? qualifier + "_" + name : name, repeated ? "" : qualifier);
      }
    }
    if (others > MAX_OFFERS) {
      list.omit(
          others - MAX_OFFERS + " more columns of " + parent.use().table().name(), "it is wide.");
    }
  }

  /** The qualifier, if there is one, goes before a name that is taken. */
  private void place(Candidate each, String name, String qualifier) throws SQLException {
    boolean wanted = isWanted(each) && !list.isFull() && !each.column().masked();
    Optional<String> obstacle = obstacle(each, wanted || each.column().computed());
    if (obstacle.isPresent()) {
      list.omit(each.use().sql(each.column()), obstacle.get());
      return;
    }
    Item item = item(each, list.claim(name, qualifier.isEmpty() ? name : qualifier + "_" + name));
    if (wanted) {
      list.add(item);
    } else {
      list.offer(item, remark(each));
    }
  }

  private boolean isWanted(Candidate each) {
    if (each.use().equals(root) && each.role() == Role.NUMBER) {
      return sums.isSummed(each.column());
    }
    boolean ofAnotherRow = !each.use().equals(root) && each.use().table().equals(root.table());
    return each.equals(day)
        || (each.role() == Role.KEY
            && !ofAnotherRow
            && !Role.notesEdits(each.column())
            && !isKeyOfHeader(each));
  }

  /**
   * Whether it is the key from lines to their header. Grouping lines by their order would sum
   * almost nothing.
   */
  private boolean isKeyOfHeader(Candidate each) {
    Use dated = day == null ? root : day.use();
    return each.use().equals(root)
        && LINES.matcher(root.table().name().name()).find()
        && joins.parents().stream()
            .filter(parent -> parent.use().equals(dated) && sharedStart(parent) > 0)
            .map(parent -> parent.key().columns())
            .anyMatch(key -> key.get(key.size() - 1) == each.column().id());
  }

  private String remark(Candidate each) {
    if (each.column().masked()) {
      return "masked, so the login needs UNMASK";
    } else if (isWanted(each)) {
      return "a query has at most " + Compiler.MAX_COLUMNS + " columns";
    }
    return each.role() == Role.FLOAT ? "a float, which is exact only once it is rounded" : "";
  }

  /** A parent's number is never summed, since it would count once for each of its children. */
  private Item item(Candidate each, String name) {
    String column = each.use().sql(each.column());
    String value =
        switch (each.role()) {
          case DATE -> each.column().type().equals("date") ? column : cast(column, "date");
          case FLOAT -> cast(column, "decimal(19,4)");
          default -> column;
        };
    boolean summed =
        each.use().equals(root)
            && (each.role() == Role.NUMBER || each.role() == Role.FLOAT)
            && !Sums.isRelative(each.column());
    return new Item(summed ? "SUM(" + value + ")" : value, name, summed);
  }

  private static String cast(String value, String type) {
    return "CAST(" + value + " AS " + type + ")";
  }

  /**
   * Why the column cannot be used. Asking the planner costs several round trips, so callers skip
   * that for a plain column that is only offered.
   */
  private Optional<String> obstacle(Candidate each, boolean askPlanner) throws SQLException {
    if (!Quoting.isWritable(each.column().name())) {
      return Optional.of("its name is blank or has a control character.");
    } else if (each.role() == Role.NONE) {
      return Optional.of("a fact cannot keep the type " + each.column().type() + ".");
    } else if (!askPlanner) {
      return Optional.empty();
    }
    Item item = item(each, "v");
    return trial.obstacle(
        "SELECT %s AS v FROM %s%s"
            .formatted(
                item.value(), each.use().sql(), item.summed() ? "" : " GROUP BY " + item.value()),
        List.of(each.use().table()));
  }
}
