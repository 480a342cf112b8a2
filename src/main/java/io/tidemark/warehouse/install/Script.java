package io.tidemark.warehouse.install;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.dialect.SetupDialect;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Statements that set a warehouse up, to run or to hand to its administrator. */
public final class Script {
  private final Dialect dialect;
  private final SetupDialect setup;
  private final List<String> statements = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final List<String> schemas;
  private final Set<String> locks = new LinkedHashSet<>();

  Script(Sql sql) throws SQLException {
    this.dialect = sql.dialect();
    this.setup = SetupDialect.of(dialect);
    this.schemas = new ArrayList<>(sql.list(setup.schemas(), row -> row.getString(1)));
  }

  SetupDialect setup() {
    return setup;
  }

  public void add(String statement) {
    statements.add(statement.strip());
  }

  void addAll(List<String> more) {
    more.forEach(this::add);
  }

  /** Adds a statement that comes first, and only if the script has anything to do. */
  void lockWith(String statement) {
    locks.add(statement);
  }

  int size() {
    return statements.size();
  }

  public boolean isEmpty() {
    return statements.isEmpty();
  }

  private List<String> all() {
    return isEmpty() ? List.of() : Stream.concat(locks.stream(), statements.stream()).toList();
  }

  /**
   * Fills in the dialect's {@code ${...}} types. Never pass a user's text, which may look like one.
   */
  String withTypes(String text) {
    String filled = text;
    for (Map.Entry<String, String> type : setup.ddlTypes().entrySet()) {
      filled = filled.replace("${" + type.getKey() + "}", type.getValue());
    }
    return filled;
  }

  /** Adds a note. One that several sources give is shown once. */
  void note(String note) {
    notes.add(note);
  }

  void warn(String warning) {
    warnings.add(warning);
  }

  /** What in the pipeline file may not be meant as it is. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** The name that a new object gets. Creates its schema if that is missing. */
  TableName place(TableName typed) {
    return new TableName(schema(typed.schema()), nameFor(typed.name()));
  }

  boolean hasSchema(String typed) {
    return schemas.stream().anyMatch(typed::equalsIgnoreCase);
  }

  String schema(String typed) {
    Optional<String> existing = schemas.stream().filter(typed::equalsIgnoreCase).findFirst();
    if (existing.isPresent()) {
      return existing.get();
    }
    String name = nameFor(typed);
    add("CREATE SCHEMA " + dialect.quote(name));
    schemas.add(name);
    return name;
  }

  String nameFor(String typed) {
    return WarehouseDialect.of(dialect).nameFor(typed);
  }

  /** What the script does that a user should know, in words. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  public void run(Sql sql) throws SQLException {
    for (String statement : all()) {
      try {
        sql.execute(statement);
      } catch (SQLException e) {
        if (WarehouseDialect.of(dialect).isLockTimeout(e)) {
          throw new Blockers.BlockedStatement(statement, e);
        }
        throw e;
      }
    }
  }

  /** As one transaction, for any SQL client. */
  @Override
  public String toString() {
    return isEmpty() ? "-- The warehouse needs no change.\n" : setup.script(all());
  }
}
