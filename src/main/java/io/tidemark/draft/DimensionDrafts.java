package io.tidemark.draft;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.DeclaredKeys;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.plan.QueryTrial;
import io.tidemark.warehouse.fact.HistoryTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Drafts a fact with a key for each of some tables, with all the columns that it can carry. */
final class DimensionDrafts {
  /**
   * Columns that look secret are left out. The warehouse has more readers than the source, and
   * history keeps a value for good.
   */
  private static final Pattern SECRET =
      Pattern.compile("(?i)passw|pwd|secret|token|salt|ssn$|nationalid|cardnumber|cvv");

  /** All columns of many wide tables would not fit in a pipeline file. */
  private static final int MOST_COLUMNS = 50;

  private final QueryTrial trial;
  private final List<FactDraft> all = new ArrayList<>();
  private final List<String> leftOut = new ArrayList<>();
  private final Set<List<Object>> seen = new HashSet<>();

  /** The names that are taken. The first is Audit, the default name of the audit table. */
  private final Set<String> tableNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  DimensionDrafts(QueryTrial trial) {
    this.trial = trial;
    tableNames.add("Audit");
  }

  List<FactDraft> all() {
    return all;
  }

  List<String> leftOut() {
    return leftOut;
  }

  /** Drafts a dimension for the table. {@code key} has the ids of the key's columns. */
  void add(SourceTable table, List<Integer> key) throws SQLException {
    if (!seen.add(List.of(table.objectId(), key))) {
      return;
    }
    Use use = new Use(table, DeclaredKeys.of(trial.source(), table), "t");
    List<SourceColumn> keyColumns = use.columns(key);
    Optional<String> obstacle = obstacle(use, keyColumns);
    if (obstacle.isEmpty()) {
      FactDraft draft = draft(use, keyColumns);
      obstacle = trial.obstacle(String.join("\n", draft.query()), List.of(table), draft.key());
      if (obstacle.isEmpty()) {
        all.add(draft);
        return;
      }
    }
    leftOut.add("No dimension can be drafted for %s: %s".formatted(table.name(), obstacle.get()));
  }

  private Optional<String> obstacle(Use use, List<SourceColumn> key) throws SQLException {
    Sql sql = trial.source();
    if (key.isEmpty()) {
      return Optional.of("it has no primary key.");
    } else if (!Quoting.isWritable(use.table().name())
        || !key.stream().allMatch(each -> Quoting.isWritable(each.name()))) {
      return Optional.of("a name has a control character.");
    } else if (key.stream().anyMatch(SourceColumn::masked)) {
      return Optional.of("its key is masked, so the login would need UNMASK.");
    }
    return Optional.of("this login may not read it.")
        .filter(
            any ->
                !sql.unchecked(
                    same ->
                        SourceDialect.of(sql.dialect())
                            .hasRight(same, use.table().name(), "SELECT")));
  }

  private FactDraft draft(Use use, List<SourceColumn> key) throws SQLException {
    SelectList names = new SelectList();
    HistoryTable.OWN_COLUMNS.forEach(name -> names.claim(name, name));
    List<SelectList.Item> items = new ArrayList<>();
    List<String> others = new ArrayList<>();
    for (SourceColumn column :
        Stream.concat(key.stream(), use.table().columns().stream()).distinct().toList()) {
      Optional<String> why =
          key.contains(column) ? Optional.empty() : whyNot(use, column, items.size());
      if (why.isPresent()) {
        others.add(Quoting.comment("Left out " + use.sql(column) + ": " + why.get()));
      } else {
        String name = names.claim(column.name(), use.table().name().name() + "_" + column.name());
        items.add(new SelectList.Item(use.sql(column), name, false));
      }
    }

    List<String> query = new ArrayList<>(List.of("SELECT"));
    for (SelectList.Item item : items) {
      query.add("  " + item.sql() + (query.size() < items.size() ? "," : ""));
    }
    others.stream().limit(MOST_COLUMNS).forEach(line -> query.add("  " + line));
    query.add("FROM " + use.sql());
    key.stream()
        .filter(SourceColumn::nullable)
        .map(column -> use.sql(column) + " IS NOT NULL")
        .reduce((one, other) -> one + " AND " + other)
        .ifPresent(condition -> query.add("WHERE " + condition));
    List<String> columns = items.stream().map(SelectList.Item::name).toList();
    return new FactDraft(
        freeName(use.table().name()),
        List.of(use.table().name()),
        columns,
        List.of(),
        query,
        columns.subList(0, key.size()),
        null);
  }

  private Optional<String> whyNot(Use use, SourceColumn column, int taken) throws SQLException {
    if (!Quoting.isWritable(column.name())) {
      return Optional.of("its name is blank or has a control character.");
    } else if (column.type().endsWith("binary")) {
      return Optional.of("it is binary, and may be large.");
    } else if (Role.of(column, use.keys()) == Role.NONE) {
      return Optional.of("a fact cannot keep the type " + column.type() + ".");
    } else if (column.masked() || SECRET.matcher(column.name()).find()) {
      return Optional.of("it may be secret, and the history would keep it for good.");
    } else if (Role.notesEdits(column)) {
      return Optional.of("every edit would begin a version.");
    } else if (taken >= MOST_COLUMNS) {
      return Optional.of("the table is wide.");
    }
    return column.computed() || column.isMax()
        ? trial.obstacle(
            "SELECT %s AS v FROM %s".formatted(use.sql(column), use.sql()), List.of(use.table()))
        : Optional.empty();
  }

  private TableName freeName(TableName source) {
    TableName name = FactDraft.nameFor("dim", source.name());
    String stem = name.name();
    for (int number = 2; !tableNames.add(name.name()); number++) {
      name = new TableName(name.schema(), stem + number);
    }
    return name;
  }
}
