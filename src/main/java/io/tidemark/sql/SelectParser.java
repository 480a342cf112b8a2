package io.tidemark.sql;

import static io.tidemark.sql.SqlFunctions.words;

import io.tidemark.sql.Query.Body;
import io.tidemark.sql.Query.Derived;
import io.tidemark.sql.Query.From;
import io.tidemark.sql.Query.Item;
import io.tidemark.sql.Query.Join;
import io.tidemark.sql.Query.Ordered;
import io.tidemark.sql.Query.Pivot;
import io.tidemark.sql.Query.Select;
import io.tidemark.sql.Query.SetOperation;
import io.tidemark.sql.Query.Table;
import io.tidemark.sql.Query.Top;
import io.tidemark.sql.Query.Values;
import io.tidemark.sql.Syntax.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads SELECTs, their FROM, and the set operations between them. */
final class SelectParser {
  private static final Set<String> ROWS = words("ROW ROWS");
  private static final Set<String> BEFORE_OPERAND = words("UNION ALL EXCEPT INTERSECT");
  private static final Set<String> JOINING = words("JOIN INNER LEFT RIGHT FULL");
  private static final Set<String> JOIN_HINTS = words("LOOP HASH MERGE REMOTE");

  /** The hints that may stand in parentheses without WITH. */
  private static final Set<String> TABLE_HINTS =
      words(
          """
          HOLDLOCK INDEX NOEXPAND NOLOCK NOWAIT PAGLOCK READCOMMITTED READPAST READUNCOMMITTED
          REPEATABLEREAD ROWLOCK SERIALIZABLE SNAPSHOT TABLOCK TABLOCKX UPDLOCK XLOCK
          """);

  private static final String NOT_A_TABLE =
      "FROM takes tables, and subqueries that have an alias. A function's result cannot be"
          + " followed: write its query out.";

  private final Tokens in;
  private final ValueParser values;

  SelectParser(Tokens in) {
    this.in = in;
    this.values = new ValueParser(in);
  }

  /** Reads the outermost query, whose last ORDER BY is for the whole result. */
  Body outermost() {
    return body(true);
  }

  /** Reads a query in parentheses, where an ORDER BY belongs to the TOP of its own SELECT. */
  Body body() {
    return body(false);
  }

  private Body body(boolean outermost) {
    return ordered(
        setOperations(
            words("UNION EXCEPT"), () -> setOperations(words("INTERSECT"), () -> term(outermost))));
  }

  private Body ordered(Body body) {
    Place place = in.place();
    if (!in.accept("ORDER", "BY")) {
      return body;
    }
    List<Syntax> keys = values.sorts();
    place = in.at("OFFSET") ? in.place() : place;
    Syntax offset = in.accept("OFFSET") ? rowCount() : null;
    Syntax fetch = null;
    if (offset != null && (in.accept("FETCH", "NEXT") || in.accept("FETCH", "FIRST"))) {
      fetch = rowCount();
      in.expect("ONLY");
    }
    return new Ordered(body, keys, offset, fetch, place);
  }

  private Syntax rowCount() {
    Syntax count = values.expression();
    in.acceptAny(ROWS);
    return count;
  }

  /** A run of one operator is one node, so that a long UNION ALL is not deep. */
  private Body setOperations(Set<String> keywords, Supplier<Body> operand) {
    Body left = operand.get();
    while (in.peek().isAny(keywords)) {
      Place place = in.place();
      String operator = setOperator();
      List<Body> operands = new ArrayList<>(List.of(left));
      while (setOperator().equals(operator)) {
        in.expect(operator.split(" "));
        operands.add(operand.get());
      }
      left = new SetOperation(operator, List.copyOf(operands), place);
    }
    return left;
  }

  private String setOperator() {
    return in.at("UNION", "ALL") ? "UNION ALL" : in.peek().upper();
  }

  private Body term(boolean outermost) {
    Place place = in.place();
    if (in.at("(")) {
      return in.parenthesized(this::body);
    } else if (in.accept("VALUES")) {
      return new Values(in.list(() -> in.parenthesized(values::expressions)), place);
    } else if (in.at("WITH")) {
      throw in.refuse(Unsupported.CTE_ONCE);
    }
    boolean follows = in.peek(-1).isAny(BEFORE_OPERAND);
    Select select = select(place);
    if (select.top() == null || !in.at("ORDER", "BY")) {
      return select;
    } else if (outermost && follows) {
      throw in.refuse(
          "This ORDER BY belongs to the TOP in a view, and to the whole result in a query. Put the"
              + " SELECT with TOP and its ORDER BY in a derived table.");
    }
    return outermost ? select : ordered(select);
  }

  private Select select(Place place) {
    in.expect("SELECT");
    return new Select(
        !in.accept("ALL") && in.accept("DISTINCT"),
        top(),
        in.list(this::item),
        in.accept("FROM") ? in.list(this::joins) : List.of(),
        in.accept("WHERE") ? values.expression() : null,
        in.accept("GROUP", "BY") ? groupBy() : List.of(),
        in.accept("HAVING") ? values.expression() : null,
        place);
  }

  private @Nullable Top top() {
    Place place = in.place();
    if (!in.accept("TOP")) {
      return null;
    }
    Top top = new Top(values.operand(), in.accept("PERCENT"), in.accept("WITH", "TIES"), place);
    return top.percent() && top.count().equals(Syntax.of(Kind.NUMBER, "100")) ? null : top;
  }

  private Item item() {
    int ahead = 0;
    while (in.peek(ahead).isName() && in.peek(ahead + 1).is(".")) {
      ahead += 2;
    }
    if (in.peek(ahead).is("*")) {
      int at = in.peek().at();
      List<Syntax> table = ahead == 0 ? List.of() : List.of(ValueParser.name(in.peek(ahead - 2)));
      for (int i = 0; i <= ahead; i++) {
        in.next();
      }
      return new Item("", Syntax.of(Kind.STAR, "", table).placed(at));
    } else if ((in.atName() || atString()) && in.peek(1).is("=")) {
      String name = Tokens.checked(in.next());
      in.expect("=");
      return new Item(name, values.expression());
    }
    Syntax value = values.expression();
    if (in.accept("AS") || atAlias() || atString()) {
      return new Item(atString() ? Tokens.checked(in.next()) : in.name(), value);
    }
    return new Item(value.is(Kind.NAME) ? value.text() : "", value);
  }

  private boolean atString() {
    return in.peek().kind() == SqlToken.Kind.STRING;
  }

  /**
   * Whether an alias without AS comes next. A word such as LIMIT is an alias unless a value follows
   * it.
   */
  private boolean atAlias() {
    boolean beforeValue = in.peek(1).is("(") || in.peek(1).kind() == SqlToken.Kind.NUMBER;
    return in.atName()
        && !in.atGo()
        && !in.at("NATURAL", "JOIN")
        && !(beforeValue && in.peek().upper().matches("OPTION|LIMIT|OFFSET|USING|FILTER"));
  }

  private List<Syntax> groupBy() {
    if (in.at("ALL")) {
      throw in.refuse(
          "GROUP BY ALL is not supported. Remove ALL, and move the filter into the aggregates, as"
              + " CASE.");
    }
    List<Syntax> keys = values.expressions().stream().flatMap(SelectParser::unlisted).toList();
    if (in.accept("WITH", "ROLLUP") || in.accept("WITH", "CUBE")) {
      return List.of(Syntax.of(Kind.GROUPING, in.peek(-1).upper(), keys).placed(in.peek(-1).at()));
    }
    // Unlike a SELECT without GROUP BY, GROUP BY () gives no row for no rows.
    return keys.isEmpty()
        ? List.of(
            Syntax.of(Kind.GROUPING, "GROUPING SETS", Syntax.of(Kind.GROUPING, ""))
                .placed(in.peek(-1).at()))
        : keys;
  }

  private static Stream<Syntax> unlisted(Syntax key) {
    return key.is(Kind.GROUPING) && key.text().isEmpty()
        ? key.args().stream().flatMap(SelectParser::unlisted)
        : Stream.of(key);
  }

  private From joins() {
    From left = source();
    while (true) {
      Place place = in.place();
      if (in.accept("CROSS", "JOIN")) {
        left = new Join(left, source(), Join.Kind.CROSS, null, place);
      } else if (in.accept("CROSS", "APPLY")) {
        left = new Join(left, source(), Join.Kind.CROSS_APPLY, null, place);
      } else if (in.accept("OUTER", "APPLY")) {
        left = new Join(left, source(), Join.Kind.OUTER_APPLY, null, place);
      } else if (in.at("PIVOT") || in.at("UNPIVOT")) {
        left = pivot(left, place);
      } else if (in.peek().isAny(JOINING)) {
        left = join(left, place);
      } else {
        return left;
      }
    }
  }

  /** Each ON closes the latest join that has none, so {@code a JOIN b JOIN c ON x ON y} nests. */
  private Join join(From left, Place place) {
    Join.Kind kind = in.at("JOIN") ? Join.Kind.INNER : Join.Kind.valueOf(in.next().upper());
    if (kind != Join.Kind.INNER) {
      in.accept("OUTER");
    }
    in.acceptAny(JOIN_HINTS);
    in.expect("JOIN");
    From right = in.nested(this::joins);
    if (!in.accept("ON")) {
      throw in.at("USING") || in.at("FOR")
          ? in.unexpected()
          : new Refused(place.at(), "This join has no ON. Add one that names the keys.");
    }
    return new Join(left, right, kind, values.expression(), place);
  }

  private Pivot pivot(From source, Place place) {
    String operator = in.next().upper();
    in.expect("(");
    Syntax value = in.nested(values::expression);
    in.expect("FOR");
    Syntax column = in.nested(values::operand);
    in.expect("IN", "(");
    List<String> names = in.list(in::name);
    in.expect(")", ")");
    in.accept("AS");
    return new Pivot(source, operator, value, column, names, in.name(), place);
  }

  private From source() {
    int at = in.peek().at();
    if (in.atSubquery()) {
      Body body = in.parenthesized(this::body);
      if (!in.accept("AS") && !atAlias()) {
        throw new Refused(at, "A subquery in FROM needs an alias. Add one after its ).");
      }
      Place place = in.place();
      Derived derived = new Derived(body, in.name(), in.columns(), place);
      skipHints();
      return derived;
    } else if (in.at("(")) {
      return in.parenthesized(this::joins);
    } else if (!in.atName()) {
      throw in.missing("A table", " A name that is a keyword goes in brackets.");
    }
    List<String> parts = in.dottedName().stream().map(Tokens::checked).toList();
    skipHints();
    int count = parts.size();
    if (in.at("(")) {
      throw new Refused(at, NOT_A_TABLE);
    } else if (count > 3) {
      throw new Refused(at, "Write schema.table. The URL names the server and the database.");
    }
    String name = parts.get(count - 1);
    String alias = in.accept("AS") || atAlias() ? in.name() : name;
    skipHints();
    return new Table(
        count == 3 ? parts.get(0) : "",
        count > 1 ? parts.get(count - 2) : "",
        name,
        alias,
        new Place(at));
  }

  private void skipHints() {
    if (!in.skipGroup("WITH", "(") && in.peek(1).isAny(TABLE_HINTS)) {
      in.skipGroup("(");
    }
  }
}
