package io.tidemark.warehouse.install;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Statements that set a warehouse up, to run or to hand to its administrator. */
public final class Script {
  private static final Pattern NEEDS_OWN_BATCH = Pattern.compile("(CREATE|ALTER) (SCHEMA|VIEW) ");
  private static final String SQL_SERVER_BEGIN =
      """
      -- With sqlcmd, pass -b -x -f 65001.
      SET XACT_ABORT ON;
      BEGIN TRY
      BEGIN TRANSACTION;
      """;
  private static final String SQL_SERVER_END =
      """
      ;
      COMMIT;
      END TRY
      BEGIN CATCH
      IF @@TRANCOUNT > 0 ROLLBACK;
      THROW;
      END CATCH
      """;

  private final Dialect dialect;
  private final List<String> statements = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final List<String> schemas;
  private final List<String> locks = new ArrayList<>();

  Script(Sql sql) throws SQLException {
    this.dialect = sql.dialect();
    String query =
        dialect == Dialect.SQL_SERVER
            ? "SELECT name FROM sys.schemas"
            : "SELECT nspname FROM pg_namespace";
    this.schemas = new ArrayList<>(sql.list(query, row -> row.getString(1)));
  }

  public void add(String statement) {
    statements.add(statement.strip());
  }

  /** Adds a statement that comes first, and only if the script has anything to do. */
  void lockWith(String statement) {
    locks.add(statement);
  }

  public boolean isEmpty() {
    return statements.isEmpty();
  }

  private List<String> all() {
    return isEmpty() ? List.of() : Stream.concat(locks.stream(), statements.stream()).toList();
  }

  /** For our own text only: it fills in the dialect's {@code ${...}} types. */
  void addWithTypes(String statement) {
    add(withTypes(statement));
  }

  String withTypes(String text) {
    String filled = text;
    for (Map.Entry<String, String> type : WarehouseDialect.of(dialect).ddlTypes().entrySet()) {
      filled = filled.replace("${" + type.getKey() + "}", type.getValue());
    }
    return filled;
  }

  void note(String note) {
    notes.add(note);
  }

  /** The name that a new object gets. Creates its schema if that is missing. */
  TableName place(TableName typed) {
    return new TableName(schema(typed.schema()), nameFor(typed.name()));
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
    // PostgreSQL would cut it short in silence.
    if (dialect == Dialect.POSTGRES && typed.getBytes(StandardCharsets.UTF_8).length > 63) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "The name " + typed + " is over PostgreSQL's 63 bytes. Shorten it.");
    }
    return WarehouseDialect.of(dialect).nameFor(typed);
  }

  /** What the script does that a user should know, in words. */
  public List<String> notes() {
    return notes;
  }

  public void run(Sql sql) throws SQLException {
    for (String statement : all()) {
      sql.execute(statement);
    }
  }

  /** As one transaction, for any SQL client. */
  @Override
  public String toString() {
    if (isEmpty()) {
      return "-- The warehouse needs no change.\n";
    }
    if (dialect == Dialect.POSTGRES) {
      return all().stream().collect(joining(";\n", "BEGIN;\n", ";\nCOMMIT;\n"));
    }
    // One batch, because a client goes on to the next after an error, outside the transaction.
    return all().stream()
        .map(
            each ->
                NEEDS_OWN_BATCH.matcher(each).lookingAt()
                    ? "EXEC (" + dialect.literal(each) + ")"
                    : each)
        .collect(joining(";\n", SQL_SERVER_BEGIN, SQL_SERVER_END));
  }
}
