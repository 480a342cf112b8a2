package io.tidemark.jdbc;

import io.tidemark.compile.WarehouseLimits;
import io.tidemark.config.Endpoint;
import io.tidemark.ir.Expr;
import io.tidemark.ir.Node;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.tsql.PostgresWriter;
import io.tidemark.tsql.SqlWriter;
import io.tidemark.tsql.TsqlWriter;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.function.Function;

/** How the two servers spell the SQL that both the source and the warehouse side need. */
public enum Dialect implements WarehouseLimits {
  SQL_SERVER("com.microsoft.sqlserver.jdbc.SQLServerDriver") {
    @Override
    public String quote(String name) {
      return "[" + name.replace("]", "]]") + "]";
    }

    @Override
    public boolean takesName(String name) {
      return name.length() <= 128;
    }

    @Override
    public boolean knowsZone(String name) {
      return name.matches("UTC([-+]\\d\\d)?|[\\w .-]+ Time( \\(Mexico\\))?|Russia Time Zone \\d+");
    }

    @Override
    public String literal(String text) {
      // A backslash before a line break would be read as a continuation and vanish.
      return "N'" + text.replace("'", "''").replaceAll("\\\\(?=[\r\n])", "\\\\' + N'") + "'";
    }

    @Override
    public String typeName(ValueType type) {
      return switch (type.kind()) {
        case BOOLEAN -> "bit";
        case INTEGER, FLOAT, DATE -> type.toString();
        case DECIMAL -> storable(type).toString();
        case TEXT ->
            "nvarchar(" + (type.size() == 0 || type.size() > 4000 ? "max" : type.size()) + ")";
        case GUID -> "uniqueidentifier";
        case BINARY -> "varbinary(max)";
        case TIME -> "time(" + type.scale() + ")";
        case TIMESTAMP -> "datetime2(" + type.scale() + ")";
        case INSTANT -> "datetimeoffset(" + type.scale() + ")";
      };
    }

    @Override
    public ValueType storable(ValueType type) {
      boolean unbounded = type.kind() == ValueType.Kind.DECIMAL && type.size() == 0;
      return unbounded ? ValueType.decimal(38, 10) : type;
    }

    @Override
    String exactText(String expression, ValueType type) {
      // Cast first: a collation of another code page would convert varchar with loss.
      return "CAST(" + expression + " AS " + typeName(type.roomy()) + ")" + exactCollation();
    }

    @Override
    String digitsOf(String binary) {
      return "CONVERT(varchar(max), " + binary + ", 2)";
    }

    @Override
    public String binaryOf(String digits) {
      return "CONVERT(varbinary(max), CAST(" + digits + " AS varchar(max)), 2)";
    }

    @Override
    public String exactCollation() {
      return " COLLATE Latin1_General_100_BIN2";
    }

    @Override
    public String widened(String expression, ValueType type) {
      return "CAST(" + expression + " AS " + typeName(type.sum()) + ")";
    }

    @Override
    public SqlWriter writer(Function<Expr, String> column) {
      return new TsqlWriter(column);
    }

    @Override
    public String countRows() {
      return "COUNT_BIG(*)";
    }

    @Override
    public String now() {
      return "SYSDATETIMEOFFSET()";
    }

    @Override
    int snapshotIsolation() {
      return com.microsoft.sqlserver.jdbc.ISQLServerConnection.TRANSACTION_SNAPSHOT;
    }

    @Override
    boolean giveWay(Sql session) throws SQLException {
      session.execute("SET DEADLOCK_PRIORITY LOW");
      String state = "SELECT snapshot_isolation_state FROM sys.databases WHERE name = DB_NAME()";
      boolean allowed = session.number(state) == 1;
      if (allowed) {
        session.connection().setTransactionIsolation(snapshotIsolation());
      }
      return allowed;
    }

    @Override
    String sessionSettings(Duration lockTimeout) {
      return "SET LANGUAGE us_english; SET XACT_ABORT ON; SET NOCOUNT OFF; SET LOCK_TIMEOUT "
          + lockTimeout.toMillis();
    }

    @Override
    void prepare(Login login) throws SQLException {
      login.forSqlServer();
    }

    @Override
    boolean streamsInFetches() {
      return false;
    }
  },

  POSTGRES("org.postgresql.Driver") {
    @Override
    public String quote(String name) {
      return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    public boolean takesName(String name) {
      return name.getBytes(StandardCharsets.UTF_8).length <= Node.SAFE_NAME_BYTES;
    }

    @Override
    public boolean knowsZone(String name) {
      return ZoneId.getAvailableZoneIds().contains(name);
    }

    @Override
    public String literal(String text) {
      return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    @Override
    public String typeName(ValueType type) {
      return switch (type.kind()) {
        case BOOLEAN, INTEGER, DECIMAL, FLOAT, DATE -> type.toString();
        case TEXT -> type.size() == 0 ? "text" : "varchar(" + type.size() + ")";
        case GUID -> "uuid";
        case BINARY -> "bytea";
        case TIME, TIMESTAMP -> storable(type).roomy().toString();
        case INSTANT -> "timestamptz(" + storable(type).scale() + ")";
      };
    }

    @Override
    public ValueType storable(ValueType type) {
      boolean finerThanMicroseconds = !type.summable() && type.scale() > 6;
      return finerThanMicroseconds ? new ValueType(type.kind(), 0, 6) : type;
    }

    @Override
    String exactText(String expression, ValueType type) {
      return "RTRIM(CAST(" + expression + " AS text))" + exactCollation();
    }

    @Override
    String digitsOf(String binary) {
      return "upper(encode(" + binary + ", 'hex'))";
    }

    @Override
    public String binaryOf(String digits) {
      return "decode(" + digits + ", 'hex')";
    }

    @Override
    public String exactCollation() {
      return " COLLATE \"C\"";
    }

    @Override
    public String widened(String expression, ValueType type) {
      // SUM widens by itself here, but negating the lowest integer would overflow.
      return type.kind() == ValueType.Kind.INTEGER
          ? "CAST(" + expression + " AS " + (type.equals(ValueType.BIGINT) ? "decimal)" : "bigint)")
          : "(" + expression + ")";
    }

    @Override
    public SqlWriter writer(Function<Expr, String> column) {
      return new PostgresWriter(column);
    }

    @Override
    public String countRows() {
      return "COUNT(*)";
    }

    @Override
    public String now() {
      return "clock_timestamp()";
    }

    @Override
    int snapshotIsolation() {
      return Connection.TRANSACTION_REPEATABLE_READ;
    }

    @Override
    boolean giveWay(Sql session) throws SQLException {
      session.connection().setTransactionIsolation(snapshotIsolation());
      return true;
    }

    @Override
    String sessionSettings(Duration lockTimeout) {
      return "SET TIME ZONE 'UTC'; SET jit = off; SET work_mem = '128MB'; SET lock_timeout = "
          + lockTimeout.toMillis();
    }

    @Override
    void prepare(Login login) throws SQLException {
      login.forPostgres();
    }

    @Override
    boolean streamsInFetches() {
      return true;
    }
  };

  private final String driverClass;

  Dialect(String driverClass) {
    this.driverClass = driverClass;
  }

  public static Dialect of(Endpoint endpoint) {
    return switch (endpoint.dialect()) {
      case SQL_SERVER -> SQL_SERVER;
      case POSTGRES -> POSTGRES;
    };
  }

  public String driverClass() {
    return driverClass;
  }

  public abstract String quote(String name);

  public String quote(TableName table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  /** Whether a name is short enough. */
  @Override
  public abstract boolean takesName(String name);

  public abstract String literal(String text);

  public abstract String typeName(ValueType type);

  /** The nearest type that this server has. */
  @Override
  public abstract ValueType storable(ValueType type);

  /** The expression as it is grouped: text by its exact characters, less trailing spaces. */
  public String asKey(String expression, ValueType type) {
    return switch (type.kind()) {
      case TEXT -> exactText(expression, type);
      case BINARY -> exactText(digitsOf(expression), ValueType.text(0));
      default -> expression;
    };
  }

  /**
   * SQL for a binary's hexadecimal digits. Binaries are grouped by these, because SQL Server
   * ignores trailing zero bytes when it compares them.
   */
  abstract String digitsOf(String binary);

  public abstract String binaryOf(String digits);

  abstract String exactText(String expression, ValueType type);

  public abstract String exactCollation();

  /** The expression in a type that can be negated and summed without overflow. */
  public abstract String widened(String expression, ValueType type);

  /** Writes expressions with T-SQL's meaning, and their columns as {@code column} does. */
  @Override
  public abstract SqlWriter writer(Function<Expr, String> column);

  public abstract String countRows();

  /** The server's clock, with its zone. */
  public abstract String now();

  abstract int snapshotIsolation();

  /**
   * Keeps a session out of the way of the application, capture and cleanup. Where the database
   * allows it, each statement reads a snapshot of its own and so neither takes nor awaits row
   * locks.
   *
   * @return whether the session now reads snapshots
   */
  abstract boolean giveWay(Sql session) throws SQLException;

  /**
   * SQL that sets the lock timeout, and fixes the settings that could make an expression's value
   * depend on the login or the JVM.
   */
  abstract String sessionSettings(Duration lockTimeout);

  abstract void prepare(Login login) throws SQLException;

  /**
   * Whether the driver streams a result as fetches of many rows, and only inside a transaction.
   * Otherwise it reads each row from the socket when asked.
   */
  abstract boolean streamsInFetches();
}
