package io.tidemark.acceptance;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * A definition of the {@link Till}'s fact, and the same as SQL on the source. Its first column is
 * the day. A column's id follows the manual's rule for which columns are one.
 *
 * @param listed whether the file has {@code from} in place of a query
 * @param tables one for each SELECT of a UNION ALL
 */
record EditedQuery(
    boolean listed, List<Column> columns, List<String> tables, String where, String having) {
  private static final List<String> NAMES = List.of("A", "B", "C", "D", "E", "F");
  private static final String KIND = "'%s'";
  private static final List<String> DIMENSIONS =
      List.of(
          "s.Product",
          "s.Qty",
          "s.Product % 2",
          "CAST(s.Product AS bigint)",
          "CAST(s.Product AS decimal(9,2))",
          "CAST(s.Product AS varchar(5))");
  private static final List<String> SUMS =
      List.of(
          "SUM(s.Qty)",
          "SUM(s.Amount)",
          "SUM(s.Qty * 2)",
          "SUM(CAST(s.Amount AS decimal(19,1)))",
          "COUNT(*)");
  private static final List<String> OF_QUERIES =
      List.of(
          "MAX(s.Qty)",
          "MIN(s.Amount)",
          "COUNT(DISTINCT s.Product)",
          "SUM(s.Qty) + COUNT(*)",
          "p.Category",
          KIND);

  record Column(int id, String name, String formula) {
    boolean isKey() {
      return !formula.matches("(SUM|COUNT|MAX|MIN)\\(.*");
    }

    boolean isText() {
      return formula.contains("varchar") || formula.equals(KIND) || formula.equals("p.Category");
    }
  }

  /** A column that has left, and the tables that it had then. */
  record Gone(Column column, Set<String> tables) {}

  /**
   * The next definition.
   *
   * @param keys what the file says of it beside that
   * @param changesKind whether a column goes from a text to a number or back, which is refused
   */
  record Edit(EditedQuery query, String keys, boolean changesKind) {}

  static EditedQuery first(Random random) {
    return new EditedQuery(
        random.nextInt(3) == 0,
        List.of(new Column(0, "Day", "s.Day"), new Column(1, "A", pick(random, SUMS))),
        List.of("Sales"),
        "",
        "");
  }

  /** One or two changes at once. */
  Edit edit(Random random, List<Gone> gone, IntSupplier newId) {
    List<Column> next = new ArrayList<>(columns);
    List<String> nextTables = new ArrayList<>(tables);
    String nextWhere = where;
    String nextHaving = having;
    String renamed = "";
    for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
      int index = 1 + random.nextInt(next.size() - 1);
      Column column = next.get(index);
      List<String> free =
          NAMES.stream()
              .filter(
                  name ->
                      Stream.concat(columns.stream(), next.stream())
                          .noneMatch(each -> each.name().equals(name)))
              .toList();
      switch (random.nextInt(10)) {
        case 0, 1 ->
            free.stream()
                .skip(random.nextInt(2))
                .findFirst()
                .ifPresent(name -> next.add(new Column(-1, name, formula(random))));
        case 2 -> {
          if (next.size() > 2) {
            next.remove(index);
          }
        }
        case 3 ->
            gone.stream()
                .map(Gone::column)
                .filter(each -> free.contains(each.name()))
                .reduce((earlier, later) -> later)
                .ifPresent(back -> next.add(new Column(-1, back.name(), back.formula())));
        case 4 -> {
          int any = random.nextInt(next.size());
          if (!free.isEmpty() && renamed.isEmpty() && columns.contains(next.get(any))) {
            Column old = next.get(any);
            next.set(any, new Column(old.id(), pick(random, free), old.formula()));
            renamed = "%s: %s".formatted(old.name(), next.get(any).name());
            changes = Math.min(changes, 1 + (any == 0 ? 1 : 0));
          }
        }
        case 5 -> next.set(index, new Column(column.id(), column.name(), formula(random)));
        case 6 -> Collections.shuffle(next.subList(1, next.size()), random);
        case 7 -> nextWhere = pick(random, List.of("", "s.Qty > 1", "s.Product <> 2"));
        case 8 ->
            nextHaving = listed ? "" : pick(random, List.of("", "SUM(s.Qty) > 2", "COUNT(*) > 1"));
        default -> {
          if (!listed) {
            nextTables =
                pick(
                    random,
                    List.of(
                        List.of("Sales"),
                        List.of("Sales", "Refunds"),
                        List.of("Refunds", "Sales")));
          }
        }
      }
    }
    if (next.stream().allMatch(Column::isKey)) {
      return edit(random, gone, newId);
    }
    Set<String> read = Set.copyOf(nextTables);
    next.replaceAll(
        each ->
            each.id() >= 0
                ? each
                : new Column(idOf(each, gone, read, newId), each.name(), each.formula()));
    EditedQuery query =
        new EditedQuery(listed, List.copyOf(next), nextTables, nextWhere, nextHaving);
    String dropped =
        columns.stream()
            .filter(each -> query.column(each.id()).isEmpty())
            .map(Column::name)
            .collect(joining(", "));
    return new Edit(
        query,
        ", renamed: {%s}, dropped: [%s]".formatted(renamed, dropped),
        columns.stream()
            .anyMatch(
                old ->
                    query
                        .column(old.id())
                        .filter(now -> now.isText() != old.isText())
                        .isPresent()));
  }

  private static int idOf(Column added, List<Gone> gone, Set<String> tables, IntSupplier newId) {
    return gone.stream()
        .filter(
            each ->
                each.column().name().equals(added.name())
                    && each.column().formula().equals(added.formula()))
        .filter(
            each ->
                each.tables().equals(tables) || added.formula().matches("COUNT\\(\\*\\)|p\\..*"))
        .reduce((earlier, later) -> later)
        .map(each -> each.column().id())
        .orElseGet(newId::getAsInt);
  }

  private String formula(Random random) {
    return pick(
        random,
        pick(random, listed ? List.of(DIMENSIONS, SUMS) : List.of(DIMENSIONS, SUMS, OF_QUERIES)));
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  Optional<Column> column(int id) {
    return columns.stream().filter(each -> each.id() == id).findFirst();
  }

  /** Whether a late correction can be booked. */
  boolean onlySums() {
    return having.isEmpty()
        && columns.stream().allMatch(each -> each.isKey() || SUMS.contains(each.formula()));
  }

  Optional<String> filterOfJoin() {
    return Optional.of(where).filter(any -> joins() && !where.isEmpty());
  }

  private boolean joins() {
    return columns.stream().anyMatch(each -> each.formula().startsWith("p."));
  }

  String sql() {
    return tables.stream().map(this::select).collect(joining(" UNION ALL "));
  }

  private String select(String table) {
    return "SELECT %s FROM shop.%s s%s%s GROUP BY %s%s"
        .formatted(
            columns.stream()
                .map(
                    each ->
                        (each.formula().equals(KIND) ? KIND.formatted(table) : each.formula())
                            + " AS "
                            + each.name())
                .collect(joining(", ")),
            table,
            joins() ? " JOIN shop.Products p ON p.ID = s.Product" : "",
            where.isEmpty() ? "" : " WHERE " + where,
            columns.stream()
                .filter(Column::isKey)
                .map(Column::formula)
                .filter(each -> !each.equals(KIND))
                .distinct()
                .collect(joining(", ")),
            having.isEmpty() ? "" : " HAVING " + having);
  }

  String yaml() {
    return listed
        ? "from: shop.Sales, dimensions: [%s], measures: [%s]%s"
            .formatted(
                entries(true),
                entries(false),
                where.isEmpty() ? "" : ", where: " + where.replace("s.", ""))
        : Till.query(sql());
  }

  private String entries(boolean keys) {
    return columns.stream()
        .filter(each -> each.isKey() == keys)
        .map(
            each ->
                "%s: \"%s\""
                    .formatted(
                        each.name(),
                        each.formula()
                            .replace("COUNT(*)", "1")
                            .replaceFirst("^SUM\\((.*)\\)$", "$1")
                            .replace("s.", "")))
        .collect(joining(", "));
  }
}
