package io.tidemark.draft;

import static java.util.stream.Collectors.joining;

import io.tidemark.compile.Compiler;
import io.tidemark.jdbc.Sql;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.DeclaredKeys;
import io.tidemark.source.cdc.DeclaredKeys.ForeignKey;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.plan.QueryTrial;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The drafted query's FROM: a table and its parents. Each join is on a unique key and keeps
 * unmatched rows, so every row of the table counts once. The parents' parents are only offered,
 * because each joined table needs CDC. That also ends any cycle.
 */
final class Joins {
  private final Sql sql;
  private final QueryTrial trial;
  private final Set<String> aliases = new HashSet<>(Set.of("t"));
  private final List<Parent> parents = new ArrayList<>();
  private final List<String> lines = new ArrayList<>();
  private final Use root;

  /** A joined table, and the foreign key that leads to it. */
  record Parent(Use use, ForeignKey key) {}

  Joins(QueryTrial trial, SourceTable table) throws SQLException {
    this.sql = trial.source();
    this.trial = trial;
    root = new Use(table, DeclaredKeys.of(sql, table), "t");
    lines.add("FROM " + root.sql());
    for (ForeignKey key : root.keys().foreign()) {
      join(key);
    }
    List<String> further = further();
    if (!further.isEmpty()) {
      lines.add(Quoting.comment("Tables that these lead to:"));
      lines.addAll(further);
    }
  }

  Use root() {
    return root;
  }

  List<Parent> parents() {
    return parents;
  }

  List<Use> uses() {
    return Stream.concat(Stream.of(root), parents.stream().map(Parent::use)).toList();
  }

  List<SourceTable> tables() {
    return uses().stream().map(Use::table).distinct().toList();
  }

  List<String> lines() {
    return lines;
  }

  private void join(ForeignKey key) throws SQLException {
    List<SourceColumn> columns = root.columns(key.columns());
    Optional<Use> parent = parentOf(key);
    if (parent.isEmpty()) {
      lines.add(
          Quoting.comment(
              "Not joined, because this login cannot see it: the table that %s leads to."
                  .formatted(columns.stream().map(SourceColumn::name).collect(joining(", ")))));
      return;
    }
    boolean alwaysMatches = key.enforced() && columns.stream().noneMatch(SourceColumn::nullable);
    String clause = (alwaysMatches ? "" : "LEFT ") + clause(root, key, parent.get());
    Optional<String> obstacle = obstacle(key, parent.get(), clause);
    if (obstacle.isPresent()) {
      lines.add(Quoting.comment("Not joined: " + obstacle.get()));
      lines.add(Quoting.comment(clause));
    } else {
      parents.add(new Parent(parent.get(), key));
      lines.add(clause);
    }
  }

  private Optional<String> obstacle(ForeignKey key, Use parent, String clause) throws SQLException {
    List<SourceColumn> own = root.columns(key.columns());
    List<SourceColumn> both =
        Stream.concat(own.stream(), parent.columns(key.parentColumns()).stream()).toList();
    if (!Quoting.isWritable(clause)) {
      return Optional.of("a name has a control character.");
    } else if (parents.size() + 1 == Compiler.MAX_TABLES) {
      return Optional.of("a query has at most " + Compiler.MAX_TABLES + " tables.");
    } else if (own.stream().allMatch(Role::notesEdits)) {
      return Optional.of("the key only tells of the row's last edit.");
    } else if (both.stream().anyMatch(SourceColumn::masked)) {
      return Optional.of("the key is masked, so the login would need UNMASK.");
    } else if (!SourceDialect.of(sql.dialect()).hasRight(sql, parent.table().name(), "SELECT")) {
      return Optional.of("this login may not read the table.");
    }
    return trial.obstacle(
        "SELECT COUNT(*) AS n FROM " + root.sql() + " " + clause,
        List.of(root.table(), parent.table()));
  }

  private List<String> further() throws SQLException {
    List<String> offers = new ArrayList<>();
    for (Parent parent : parents) {
      Use child = parent.use();
      for (ForeignKey key : child.keys().foreign()) {
        if (key.parentId() != root.table().objectId() && !child.table().equals(root.table())) {
          parentOf(key)
              .ifPresent(next -> offers.add(Quoting.comment("LEFT " + clause(child, key, next))));
        }
      }
    }
    return offers;
  }

  private Optional<Use> parentOf(ForeignKey key) throws SQLException {
    Optional<SourceTable> table = new Catalog(sql).declared(key.parentId());
    return table.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Use(table.get(), DeclaredKeys.of(sql, table.get()), aliasFor(table.get())));
  }

  /** An alias is a letter, perhaps with a number, so it is never a keyword. */
  private String aliasFor(SourceTable table) {
    String letter =
        (table.name().name().replaceAll("[^A-Za-z]", "") + "t")
            .substring(0, 1)
            .toLowerCase(Locale.ROOT);
    String alias = letter;
    for (int number = 2; !aliases.add(alias); number++) {
      alias = letter + number;
    }
    return alias;
  }

  private static String clause(Use child, ForeignKey key, Use parent) {
    List<SourceColumn> own = child.columns(key.columns());
    List<SourceColumn> theirs = parent.columns(key.parentColumns());
    return IntStream.range(0, own.size())
        .mapToObj(i -> parent.sql(theirs.get(i)) + " = " + child.sql(own.get(i)))
        .collect(joining(" AND ", "JOIN " + parent.sql() + " ON ", ""));
  }
}
