package io.tidemark.source.cdc;

import io.tidemark.ir.Expr;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.sql.Obstacles;
import io.tidemark.sql.Parser;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Session;
import io.tidemark.sql.Syntax;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** What differs between SQL Server and the sandbox as a source. */
public interface SourceDialect {
  static SourceDialect of(Dialect dialect) {
    return switch (dialect) {
      case SQL_SERVER -> new SqlServerSource();
      case POSTGRES -> new SandboxSource();
    };
  }

  /** Where such a source can run, the usual place first. */
  List<Platform> platforms();

  Platform platform(Sql sql) throws SQLException;

  CaptureJobs jobs(Sql sql) throws SQLException;

  /**
   * A condition on {@code sys.tables t} that finds every table with this name in any letter case.
   * It may find others too.
   */
  Condition tablesLike(Sql sql, TableName typed) throws SQLException;

  boolean isView(Sql sql, TableName typed) throws SQLException;

  /** The views that this login can see, without the system's. */
  List<TableName> views(Sql sql) throws SQLException;

  /** A view's definition in T-SQL. Empty if this login may not read it. */
  Optional<String> textOfView(Sql sql, TableName typed) throws SQLException;

  /** The name of the server's time zone, if it tells that. */
  Optional<String> timeZone(Sql sql) throws SQLException;

  /** The offset that a zone has now. Empty if the server has no zone of that name. */
  Optional<ZoneOffset> offsetOf(Sql sql, String zone) throws SQLException;

  /** What a synonym stands for, if that is what has the name. */
  Optional<String> synonymFor(Sql sql, TableName typed) throws SQLException;

  /** Takes a table's object id. Lists the ids of its primary key's columns, in the key's order. */
  String primaryKeyQuery();

  /**
   * Takes a table's object id. Lists for each column of a foreign key, in the key's order: the
   * key's id, the parent's object id, both columns' ids, and 1 if every row is known to obey it.
   */
  String foreignKeysQuery();

  /** A parameter for a time given as text, typed so that it can equal a stored commit time. */
  String commitTimeParameter();

  /**
   * The server's offset at a moment, which must be a whole second. Empty if the server does not
   * name its zone.
   */
  Optional<ZoneOffset> offsetAt(Sql sql, Instant moment) throws SQLException;

  /** The names in a computed column's formula. Throws {@link Refused} if its value can change. */
  default List<String> namesInFormula(String formula) {
    Syntax tree = Parser.expression(formula);
    List<Refused> obstacles = Obstacles.inEntry(tree, Session.UNSTATED);
    if (!obstacles.isEmpty()) {
      throw obstacles.get(0);
    }
    return tree.nodes().filter(node -> node.is(Syntax.Kind.NAME)).map(Syntax::text).toList();
  }

  /** Whether the expression has T-SQL's value here even if it is not translated. */
  boolean readsAsTsql(String typed, Expr value);

  /** Whether it takes a whole query as the user typed it. */
  boolean speaksTsql();

  /** The name of the database's collation. */
  String defaultCollation(Sql sql) throws SQLException;

  /** What follows a table's name to read so many percent of its pages. */
  String sample(String percent);

  /** The clause that makes a change table's column compare as the source's does; or nothing. */
  String collation(SourceColumn column);

  /** A parameter for a key's text that compares as the column does. The type is the driver's. */
  String textParameter(SourceColumn column, String type);

  /** The quoted name of a table in a database snapshot. */
  String tableInSnapshot(String snapshot, TableName table);

  String createSnapshot(Sql sql, String name) throws SQLException;

  /** A format that takes the instance as a literal, the low mark in hex, and rows per delete. */
  String purgeFormat();

  /** Whether this session can write nothing, as on a readable secondary. */
  boolean isReadOnly(Sql sql) throws SQLException;

  /** What the catalog calls an object whose name was written without quotes. */
  String unquoted(String name);

  /** Whether the login holds a right, such as {@code INSERT}, on a table. */
  boolean hasRight(Sql sql, TableName table, String right) throws SQLException;

  BlindSpots.RowFilter rowFilter(Sql sql, int objectId) throws SQLException;

  /** Takes a table's object id. Lists the ids of {@link BlindSpots#unfilled}, in order. */
  String unfilledColumnsQuery();

  /** The ids of {@link BlindSpots#foreignText}, in order. */
  List<Integer> foreignTextColumns(Sql sql, int objectId) throws SQLException;

  /** Whether the login reads the real values of masked columns in all these tables. */
  boolean mayUnmask(Sql sql, List<TableName> tables) throws SQLException;

  /** The names of a view's columns, in order. */
  List<String> columnsOfView(Sql sql, TableName typed) throws SQLException;

  /**
   * Takes a table's object id. Lists index id and column id for each key column of its unique
   * indexes that are enforced and have no filter.
   */
  String uniqueIndexesQuery();

  /** Takes a table's id, and counts the foreign keys that other tables have to it. */
  String referrersQuery();
}
