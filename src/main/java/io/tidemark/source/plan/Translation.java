package io.tidemark.source.plan;

import io.tidemark.compile.Compiler;
import io.tidemark.compile.SourceSchema;
import io.tidemark.ir.Expr;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.cdc.SourceViews;
import io.tidemark.sql.QueryText;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Session;
import io.tidemark.sql.Syntax;
import io.tidemark.sql.WholeQuery;
import java.util.HashMap;
import java.util.Map;

/**
 * Translates the T-SQL of a script to the source's own SQL. It caches the catalog, so make a new
 * one after a table changes. Each method throws {@link Refused} for what it cannot translate.
 */
public final class Translation {
  private final Sql sql;
  private final Dialect dialect;
  private final CatalogSchema schema;
  private final Map<TableName, SourceTable> tables = new HashMap<>();

  public Translation(Sql sql) {
    this.sql = sql;
    this.dialect = sql.dialect();
    this.schema = new CatalogSchema(sql, name -> tables.computeIfAbsent(name, this::find));
  }

  private SourceTable find(TableName name) {
    return sql.unchecked(same -> new Catalog(same).declared(name))
        .orElseThrow(() -> new Refused(0, "There is no table " + name + ". Create it first."));
  }

  public SourceSchema.Table table(TableName name) {
    return schema.table(name);
  }

  /** Binds a value or a condition over one row of a table. */
  public Expr bind(Syntax expression, SourceSchema.Table table) {
    return new Compiler(schema, dialect).bindAsTyped(expression, table);
  }

  /** The expression's SQL, with unqualified column names. */
  public String write(Expr bound) {
    return dialect
        .writer(leaf -> leaf.is(Expr.Op.NOW) ? dialect.now() : dialect.quote(leaf.text()))
        .write(bound);
  }

  /** Translates a SELECT, or the definition of a view. */
  public String query(String text) {
    WholeQuery whole = WholeQuery.of(new QueryText(text, "").in(Session.OWN), new SourceViews(sql));
    return new Compiler(schema, dialect)
        .translate(whole, OwnQuery.spelling(schema, dialect, dialect::now));
  }
}
