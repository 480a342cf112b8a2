package io.tidemark.source.plan;

import io.tidemark.compile.Compiler;
import io.tidemark.compile.PlainQuery;
import io.tidemark.ir.Expr;
import io.tidemark.ir.Identity;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.source.cdc.TableUse;
import io.tidemark.sql.Session;
import io.tidemark.sql.Statement;
import io.tidemark.sql.WholeQuery;
import io.tidemark.tsql.SqlWriter;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A fact's query for the source to answer by itself, so that the result can check the plan. SQL
 * Server gets the user's own words, and the sandbox a translation.
 *
 * @param settings the statements that must run before it in its session, or an empty text
 * @param now the moment that has replaced the clock in its text; null if it reads no clock
 */
public record OwnQuery(String settings, String text, @Nullable OffsetDateTime now) {
  static OwnQuery of(WholeQuery query, Identity known, CatalogSchema schema, Dialect dialect) {
    Map<TableName, List<String>> narrowed = starsOutgrown(query, known, schema);
    OffsetDateTime now =
        query.namesTheClock() ? schema.now().truncatedTo(ChronoUnit.SECONDS) : null;
    if (SourceDialect.of(dialect).speaksTsql()) {
      String text = Statement.of(query, narrowed);
      return new OwnQuery(
          Session.OWN.statements() + query.query().session().statements(),
          now == null ? text : Statement.at(text, now),
          now);
    }
    PlainQuery.Spelling spelling = spelling(schema, dialect, () -> literal(dialect, now));
    return new OwnQuery(
        "", new Compiler(schema.narrowedTo(narrowed), dialect).translate(query, spelling), now);
  }

  /** {@code now} gives the SQL of the moment that stands for the clock. */
  static PlainQuery.Spelling spelling(CatalogSchema schema, Dialect dialect, Supplier<String> now) {
    return new PlainQuery.Spelling() {
      @Override
      public String table(TableName name) {
        return dialect.quote(schema.find(name).name());
      }

      @Override
      public String column(String name) {
        return dialect.quote(name);
      }

      @Override
      public String now() {
        return now.get();
      }

      @Override
      public SqlWriter writer(Function<Expr, String> column) {
        return dialect.writer(column);
      }
    };
  }

  /**
   * For each table under a star that has gained columns since {@code init}, the columns that it had
   * then.
   */
  private static Map<TableName, List<String>> starsOutgrown(
      WholeQuery query, Identity known, CatalogSchema schema) {
    Map<TableName, List<String>> all = new LinkedHashMap<>();
    for (TableUse use : TableUse.in(query)) {
      List<SourceColumn> columns = schema.find(use.table()).columns();
      List<String> seen =
          columns.stream()
              .map(SourceColumn::name)
              .filter(name -> known.columns().containsKey(Identity.key(use.table(), name)))
              .toList();
      if (use.columns() == null && !seen.isEmpty() && seen.size() < columns.size()) {
        all.put(use.table(), seen);
      }
    }
    return all;
  }

  /** The SQL of {@link #now}. */
  public String nowIn(Dialect dialect) {
    return literal(dialect, now);
  }

  private static String literal(Dialect dialect, @Nullable OffsetDateTime now) {
    ValueType type = ValueType.of(ValueType.Kind.INSTANT);
    return "CAST(%s AS %s)"
        .formatted(
            now == null ? "NULL" : Values.literal(dialect, now, type), dialect.typeName(type));
  }

  /** The settings stay in force in the session afterwards. */
  public void run(Sql sql, Sql.RowHandler rows) throws SQLException {
    if (!settings.isEmpty()) {
      sql.execute(settings);
    }
    sql.stream(text, rows);
  }
}
