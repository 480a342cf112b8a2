package io.tidemark.source.plan;

import io.tidemark.compile.Compiler;
import io.tidemark.compile.PlainQuery;
import io.tidemark.ir.Expr;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.sql.Query;
import io.tidemark.sql.QueryText;
import io.tidemark.sql.Session;
import io.tidemark.tsql.SqlWriter;
import java.sql.SQLException;
import java.util.function.Function;

/**
 * A fact's query, with no plan made of it. SQL Server gets the user's own words. The sandbox gets
 * them translated.
 *
 * @param settings the statements that must run before it in its session, or none
 */
public record OwnQuery(String settings, String text) {

  static OwnQuery of(QueryText typed, CatalogSchema schema, Dialect dialect) {
    Query query = typed.parse();
    if (SourceDialect.of(dialect).speaksTsql()) {
      return new OwnQuery(
          Session.OWN.statements() + query.session().statements(), typed.statement());
    }
    PlainQuery.Spelling spelling =
        new PlainQuery.Spelling() {
          @Override
          public String table(TableName name) {
            return dialect.quote(schema.find(name).name());
          }

          @Override
          public String column(String name) {
            return dialect.quote(name);
          }

          @Override
          public SqlWriter writer(Function<Expr, String> column) {
            return dialect.writer(column);
          }
        };
    return new OwnQuery("", new Compiler(schema, dialect).translate(query, spelling));
  }

  /** It leaves its settings in the session. */
  public void run(Sql sql, Sql.RowHandler rows) throws SQLException {
    if (!settings.isEmpty()) {
      sql.execute(settings);
    }
    sql.stream(text, rows);
  }
}
