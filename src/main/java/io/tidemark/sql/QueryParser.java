package io.tidemark.sql;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.TableName;
import io.tidemark.sql.Select.Derived;
import io.tidemark.sql.Select.From;
import io.tidemark.sql.Select.Item;
import io.tidemark.sql.Select.Joined;
import io.tidemark.sql.Select.Star;
import io.tidemark.sql.Select.Value;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeoutException;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.parser.ASTNodeAccess;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Has JSqlParser read a query's {@link Skeleton}, and turns its tree into {@link Select}s. */
final class QueryParser {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(10);

  /** CTEs can double a query with each line, so uses of tables are counted as it is read. */
  private static final int MAX_TABLES = 1000;

  private final Skeleton skeleton;
  private final ExpressionParser expressions;

  /** A CTE that is still being read has no SELECTs. */
  private final Map<String, Derived> ctes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private QueryParser(String sql) {
    skeleton = new Skeleton(sql);
    expressions = new ExpressionParser(skeleton);
  }

  static List<Select> parse(String sql) {
    QueryParser parser = new QueryParser(sql);
    if (!(parser.statement("") instanceof net.sf.jsqlparser.statement.select.Select select)) {
      throw new Refused(0, Unsupported.ONE_SELECT);
    }
    try {
      return parser.union(select, true);
    } catch (StackOverflowError e) {
      // The parser's nodes print themselves by recursion, and a refusal has them do that.
      throw new Refused(0, "The query has too long a chain of operators. Simplify it.");
    }
  }

  /** A value or a condition by itself. */
  static Expr expression(String sql) {
    QueryParser parser = new QueryParser(sql);
    return parser.expressions.parse(
        ((PlainSelect) parser.statement("SELECT 0 FROM n0 WHERE ")).getWhere());
  }

  private Statement statement(String prefix) {
    try {
      return CCJSqlParserUtil.parse(
          prefix + skeleton.text(), parser -> parser.withTimeOut(TIME_LIMIT.toMillis()));
    } catch (JSQLParserException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof ParseException syntax
            && syntax.currentToken != null
            && syntax.currentToken.next != null) {
          boolean atEnd = syntax.currentToken.next.kind == 0;
          throw Skeleton.syntaxError(
              atEnd
                  ? skeleton.end()
                  : skeleton.at(syntax.currentToken.next.beginColumn - 1 - prefix.length()));
        } else if (cause instanceof TimeoutException || cause instanceof StackOverflowError) {
          throw new Refused(
              0,
              "The query is too intricate to be read in "
                  + TIME_LIMIT.toSeconds()
                  + " s. Name its nested expressions in a CTE.");
        }
      }
      throw new Refused(0, Unsupported.ONE_SELECT);
    }
  }

  private List<Select> union(net.sf.jsqlparser.statement.select.Select select, boolean outermost) {
    for (WithItem<?> cte : listed(select.getWithItemsList())) {
      define(cte, outermost);
    }
    if (select instanceof SetOperationList list) {
      return list.getSelects().stream().flatMap(each -> union(each, false).stream()).toList();
    }
    return select instanceof ParenthesedSelect inner
        ? union(inner.getSelect(), false)
        : List.of(select(select.getPlainSelect()));
  }

  private void define(WithItem<?> cte, boolean outermost) {
    SqlToken name = skeleton.token(cte.getAliasName());
    if (!outermost || ctes.containsKey(name.unquoted())) {
      throw new Refused(name.at(), "Define each CTE once, in the WITH that starts the query.");
    }
    List<String> columns =
        listed(cte.getWithItemList()).stream().map(column -> name(column.toString())).toList();
    ctes.put(name.unquoted(), new Derived(List.of(), "", columns, name.at()));
    List<Select> body = union(cte.getSelect(), false);
    if (body.stream().flatMap(Select::tables).count() > MAX_TABLES) {
      throw new Refused(
          name.at(), "This CTE reads too many tables. Split the query into several facts.");
    }
    ctes.put(name.unquoted(), new Derived(body, "", columns, name.at()));
  }

  private Select select(PlainSelect select) {
    int at = offsetOf(select);
    if (select.getFromItem() == null) {
      throw new Refused(
          at,
          "A SELECT without FROM is not supported, because every row must come from a table. Put"
              + " the row in a table with CDC.");
    }
    if (select.getDistinct() != null && select.getDistinct().getOnSelectItems() != null) {
      throw new Refused(at, "T-SQL has no DISTINCT ON. Write GROUP BY.");
    }
    List<Expr> groupBy = new ArrayList<>();
    if (select.getGroupBy() != null) {
      select
          .getGroupBy()
          .getGroupByExpressionList()
          .forEach(each -> groupBy.add(expressions.parse(each)));
    }
    return new Select(
        select.getDistinct() != null,
        select.getSelectItems().stream().map(this::item).toList(),
        from(select.getFromItem(), listed(select.getJoins())),
        select.getWhere() == null ? null : expressions.parse(select.getWhere()),
        groupBy,
        select.getHaving() == null ? null : expressions.parse(select.getHaving()),
        at);
  }

  private Item item(SelectItem<?> item) {
    Expression value = item.getExpression();
    if (value instanceof AllColumns) {
      return new Star(
          value instanceof AllTableColumns of ? name(of.getTable().getName()) : "", offsetOf(item));
    } else if (item.getAlias() != null) {
      return new Value(name(item.getAliasName()), expressions.parse(value));
    } else if (value instanceof EqualsTo named
        && (named.getLeftExpression() instanceof StringValue
            || (named.getLeftExpression() instanceof Column column && column.getTable() == null))) {
      return new Value(
          name(named.getLeftExpression().toString()),
          expressions.parse(named.getRightExpression()));
    }
    Expr parsed = expressions.parse(value);
    return new Value(parsed.is(Op.NAME) ? parsed.text() : "", parsed);
  }

  /** Each ON closes the latest join that has none, so {@code a JOIN b JOIN c ON x ON y} nests. */
  private List<From> from(FromItem first, List<Join> joins) {
    Deque<From> operands = new ArrayDeque<>(List.of(table(first)));
    Deque<Join> unclosed = new ArrayDeque<>();
    for (Join join : joins) {
      if (join.isSimple()) {
        requireClosed(unclosed);
      } else {
        unclosed.push(join);
      }
      operands.addLast(table(join.getFromItem()));
      for (Expression on : join.getOnExpressions()) {
        if (unclosed.isEmpty()) {
          throw new Refused(
              offsetOf(join),
              "This ON has no JOIN. Write JOIN for the comma, or move the condition to WHERE.");
        }
        Join closed = unclosed.pop();
        From right = operands.removeLast();
        Joined.Kind kind =
            closed.isLeft()
                ? Joined.Kind.LEFT
                : closed.isRight() ? Joined.Kind.RIGHT : Joined.Kind.INNER;
        if (closed.isOuter() && kind == Joined.Kind.INNER) {
          throw new Refused(
              offsetOf(closed), "OUTER JOIN needs a side. Write LEFT JOIN or RIGHT JOIN.");
        }
        operands.addLast(new Joined(operands.removeLast(), right, kind, expressions.parse(on)));
      }
    }
    requireClosed(unclosed);
    return List.copyOf(operands);
  }

  private void requireClosed(Deque<Join> unclosed) {
    if (!unclosed.isEmpty()) {
      throw new Refused(
          offsetOf(unclosed.element()), "This join has no ON. Add one that names the keys.");
    }
  }

  private From table(FromItem item) {
    Alias alias = item.getAlias();
    List<String> columns =
        alias == null
            ? List.of()
            : listed(alias.getAliasColumns()).stream().map(column -> name(column.name)).toList();
    if (item instanceof Table table && columns.isEmpty()) {
      return named(table, name((alias == null ? table.getName() : alias.getName())));
    } else if (item instanceof ParenthesedSelect select && alias != null) {
      return new Derived(
          union(select.getSelect(), false),
          name(alias.getName()),
          columns,
          skeleton.token(alias.getName()).at());
    } else if (item instanceof ParenthesedFromItem nested && alias == null) {
      List<From> inside = from(nested.getFromItem(), listed(nested.getJoins()));
      if (inside.size() == 1) {
        return inside.get(0);
      }
    }
    throw new Refused(
        offsetOf(item),
        "FROM takes tables, and subqueries that have an alias. A function's result cannot be"
            + " followed: write its query out.");
  }

  private From named(Table table, String alias) {
    List<String> parts = table.getNameParts();
    int at = skeleton.token(parts.get(parts.size() - 1)).at();
    if (parts.size() > 2) {
      throw new Refused(at, "Write schema.table. The URL names the server and the database.");
    }
    String name = name(table.getName());
    Derived cte = parts.size() == 1 ? ctes.get(name) : null;
    if (cte == null) {
      return new Select.Table(
          new TableName(parts.size() == 2 ? name(table.getSchemaName()) : "dbo", name), alias, at);
    }
    if (cte.union().isEmpty()) {
      throw new Refused(
          at, "A recursive CTE is not supported. Join the table to itself once for each level.");
    }
    return new Derived(cte.union(), alias, cte.columns(), at);
  }

  private String name(String placeholder) {
    SqlToken token = skeleton.token(placeholder);
    try {
      return Names.identifier(
          Names.bracket(token.kind() == SqlToken.Kind.STRING ? token.string() : token.unquoted()));
    } catch (IllegalArgumentException e) {
      throw new Refused(token.at(), String.valueOf(e.getMessage()));
    }
  }

  private int offsetOf(ASTNodeAccess node) {
    return expressions.offsetOf(node);
  }

  private static <T> List<T> listed(@Nullable List<T> list) {
    return Objects.requireNonNullElse(list, List.of());
  }
}
