package io.tidemark.sql;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CollateExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TimezoneExpression;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.parser.ASTNodeAccess;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;

/** Turns JSqlParser's expressions into untyped {@link Expr}s. Short forms are written out. */
final class ExpressionParser {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\d+");

  private final Skeleton skeleton;
  private int depth;

  ExpressionParser(Skeleton skeleton) {
    this.skeleton = skeleton;
  }

  Expr parse(Expression expression) {
    if (++depth > Expr.MAX_DEPTH) {
      throw new Refused(
          offsetOf(expression),
          "The expression is more than " + Expr.MAX_DEPTH + " operators deep. Simplify it.");
    }
    Expr parsed =
        expression instanceof BinaryExpression binary ? binary(binary) : other(expression);
    depth--;
    // Short forms repeat an operand, so each that is nested in another multiplies the size.
    if (parsed.tooLarge()) {
      throw new Refused(parsed.at(), Unsupported.TOO_LARGE);
    }
    return parsed;
  }

  /** The parser keeps no place for some nodes. Their first name or literal is near enough. */
  int offsetOf(ASTNodeAccess node) {
    if (node.getASTNode() != null && node.getASTNode().jjtGetFirstToken() != null) {
      return skeleton.at(node.getASTNode().jjtGetFirstToken().beginColumn - 1).at();
    }
    Matcher first = PLACEHOLDER.matcher(node.toString());
    return first.find() ? skeleton.token(first.group()).at() : 0;
  }

  private Expr other(Expression expression) {
    if (expression instanceof Column column) {
      return name(column);
    } else if (expression instanceof LongValue || expression instanceof StringValue) {
      return literal(skeleton.token(expression.toString()));
    } else if (expression instanceof NullValue) {
      return Expr.of(Op.NULL, "").placed(offsetOf(expression));
    } else if (expression instanceof ExpressionList<?> parentheses && parentheses.size() == 1) {
      return parse(parentheses.get(0));
    } else if (expression instanceof SignedExpression signed) {
      return signed(signed.getSign(), parse(signed.getExpression()));
    } else if (expression instanceof NotExpression not && !not.isExclamationMark()) {
      return not(true, parse(not.getExpression()));
    } else if (expression instanceof IsNullExpression test) {
      return not(test.isNot(), isNull(parse(test.getLeftExpression())));
    } else if (expression instanceof Between between) {
      Expr value = parse(between.getLeftExpression());
      return not(
          between.isNot(),
          Expr.of(
              Op.AND,
              "",
              Expr.of(Op.COMPARE, ">=", value, parse(between.getBetweenExpressionStart())),
              Expr.of(Op.COMPARE, "<=", value, parse(between.getBetweenExpressionEnd()))));
    } else if (expression instanceof InExpression in) {
      return in(in);
    } else if (expression instanceof CaseExpression choice) {
      return choice(choice);
    } else if (expression instanceof Function call) {
      return call(call);
    } else if (expression instanceof CollateExpression collated) {
      SqlToken collation = skeleton.token(collated.getCollate());
      if (collation.kind() == SqlToken.Kind.WORD) {
        return Expr.of(Op.COLLATE, collation.text(), parse(collated.getLeftExpression()));
      }
    } else if (expression instanceof TimezoneExpression zoned) {
      return inZones(parse(zoned.getLeftExpression()), zoned);
    }
    throw unknown(expression);
  }

  /** The parser nests a chain of these to the right, and T-SQL to the left. */
  private Expr inZones(Expr time, TimezoneExpression zoned) {
    Expr value = time;
    for (Expression zone : zoned.getTimezoneExpressions()) {
      value =
          zone instanceof TimezoneExpression more
              ? inZones(
                  Expr.of(Op.CALL, "AT TIME ZONE", value, parse(more.getLeftExpression())), more)
              : Expr.of(Op.CALL, "AT TIME ZONE", value, parse(zone));
    }
    return value;
  }

  private Refused unknown(Expression expression) {
    return new Refused(
        offsetOf(expression),
        expression.toString().contains("SELECT")
            ? Unsupported.SUBQUERY
            : "This is not an expression of T-SQL. Look for a missing comma, operator or"
                + " parenthesis.");
  }

  private Expr name(Column column) {
    SqlToken name = skeleton.token(column.getColumnName());
    if (column.getTable() != null) {
      SqlToken table = skeleton.token(column.getTable().getName());
      return Expr.of(
          Op.NAME, name.unquoted(), Expr.of(Op.NAME, table.unquoted()).placed(table.at()));
    }
    if (name.isAny(SqlFunctions.CHANGING_KEYWORDS)) {
      throw new Refused(
          name.at(),
          SqlFunctions.changes(name.upper()) + " For a column, write [" + name.text() + "].");
    }
    return Expr.of(Op.NAME, name.unquoted()).placed(name.at());
  }

  private static Expr literal(SqlToken token) {
    if (token.kind() == SqlToken.Kind.NUMBER) {
      return Expr.of(Op.NUMBER, token.text()).placed(token.at());
    }
    String value = token.string();
    boolean unicode = !token.text().startsWith("'");
    int size = value.length() > (unicode ? 4000 : 8000) ? 0 : Math.max(1, value.length());
    return Expr.of(Op.STRING, value)
        .typed(new SqlType(unicode ? "nvarchar" : "varchar", size, 0))
        .placed(token.at());
  }

  private static Expr signed(char sign, Expr value) {
    if (sign == '-' && value.is(Op.NUMBER) && value.text().matches("[0-9.]+")) {
      return Expr.of(Op.NUMBER, "-" + value.text()).placed(value.at());
    }
    return sign == '+' ? value : Expr.of(Op.NEGATE, String.valueOf(sign), value);
  }

  private Expr in(InExpression in) {
    if (!(in.getRightExpression() instanceof ExpressionList<?> list) || list.isEmpty()) {
      throw unknown(in.getRightExpression());
    }
    List<Expr> args = new ArrayList<>(List.of(parse(in.getLeftExpression())));
    list.forEach(each -> args.add(parse(each)));
    return not(in.isNot(), Expr.of(Op.IN, "", args));
  }

  private Expr choice(CaseExpression choice) {
    Expression subject = choice.getSwitchExpression();
    Expr compared = subject == null ? null : parse(subject);
    List<Expr> args = new ArrayList<>();
    for (WhenClause when : choice.getWhenClauses()) {
      Expr test = parse(when.getWhenExpression());
      args.add(compared == null ? test : Expr.of(Op.COMPARE, "=", compared, test));
      args.add(parse(when.getThenExpression()));
    }
    args.add(
        choice.getElseExpression() == null
            ? Expr.of(Op.NULL, "")
            : parse(choice.getElseExpression()));
    return Expr.of(Op.CASE, "", args).placed(offsetOf(choice));
  }

  private Expr call(Function call) {
    List<String> parts = call.getMultipartName();
    SqlToken name = skeleton.token(parts.get(0));
    if (parts.size() > 1) {
      throw new Refused(
          name.at(),
          SqlFunctions.userDefined(
              parts.stream()
                  .map(part -> skeleton.token(part).text())
                  .collect(Collectors.joining("."))));
    }
    if (call.getNamedParameters() != null
        || call.getOrderByElements() != null
        || call.getAttribute() != null
        || call.getChainedParameters() != null
        || call.getHavingClause() != null
        || call.getExtraKeyword() != null
        || (call.getKeywordArguments() != null && !call.getKeywordArguments().isEmpty())) {
      throw unknown(call);
    }
    List<Expression> arguments =
        call.getParameters() == null ? List.of() : List.copyOf(call.getParameters());
    boolean star = arguments.size() == 1 && arguments.get(0).getClass() == AllColumns.class;
    return new Calls(skeleton, this, name, arguments)
        .parse(call.isDistinct(), star)
        .placed(name.at());
  }

  private Expr binary(BinaryExpression binary) {
    if (binary instanceof AndExpression || binary instanceof OrExpression) {
      return chain(binary);
    }
    String sign = binary.getStringExpression();
    Expression left = binary.getLeftExpression();
    if (sign.equals("+")
        && left instanceof BinaryExpression inner
        && inner.getRightExpression() instanceof Column column
        && skeleton.token(column.getColumnName()).kind() == SqlToken.Kind.SYMBOL) {
      // The skeleton has `a & b` as `a + & + b`.
      return Expr.of(
          Op.ARITHMETIC,
          skeleton.token(column.getColumnName()).text(),
          parse(inner.getLeftExpression()),
          parse(binary.getRightExpression()));
    }
    Expr first = parse(left);
    Expr second = parse(binary.getRightExpression());
    if (binary instanceof LikeExpression like) {
      return not(
          like.isNot(),
          like.getEscape() == null
              ? Expr.of(Op.LIKE, "", first, second)
              : Expr.of(Op.LIKE, "", first, second, parse(like.getEscape())));
    } else if (binary instanceof IsDistinctExpression distinct) {
      return not(
          !distinct.isNot(),
          Expr.of(
              Op.OR,
              "",
              Expr.of(
                  Op.AND,
                  "",
                  Expr.of(Op.COMPARE, "=", first, second),
                  not(true, isNull(first)),
                  not(true, isNull(second))),
              Expr.of(Op.AND, "", isNull(first), isNull(second))));
    }
    return switch (sign) {
      case "=", "<>", "!=", "<", "<=", ">", ">=" ->
          Expr.of(Op.COMPARE, sign.replace("!=", "<>"), first, second);
      case "+", "-" ->
          second.calls(Calls.INTERVAL)
              ? Expr.of(
                      Op.CALL,
                      "DATEADD",
                      second.arg(0),
                      signed(sign.charAt(0), second.arg(1)),
                      first)
                  .placed(first.at())
              : Expr.of(Op.ARITHMETIC, sign, first, second);
      case "*", "/", "%" -> {
        requirePlainOrder(left, sign);
        yield Expr.of(Op.ARITHMETIC, sign, first, second);
      }
      default -> throw unknown(binary);
    };
  }

  /**
   * A sign binds less tightly than a product in T-SQL, so {@code a / -b * c} is {@code a / -(b *
   * c)}.
   */
  private void requirePlainOrder(Expression left, String sign) {
    if (left instanceof BinaryExpression before
        && before.getRightExpression() instanceof SignedExpression signed
        && !(sign + before.getStringExpression()).equals("**")) {
      throw new Refused(
          parse(signed).at(),
          "T-SQL applies this sign to all that follows it, and so computes that first. Add"
              + " parentheses to say which order you mean.");
    }
  }

  /** Without recursion, since such a chain can be long. */
  private Expr chain(BinaryExpression last) {
    Deque<Expr> operands = new ArrayDeque<>();
    Expression rest = last;
    while (rest.getClass() == last.getClass()) {
      operands.push(parse(((BinaryExpression) rest).getRightExpression()));
      rest = ((BinaryExpression) rest).getLeftExpression();
    }
    operands.push(parse(rest));
    return Expr.of(last instanceof AndExpression ? Op.AND : Op.OR, "", List.copyOf(operands));
  }

  private static Expr isNull(Expr value) {
    return Expr.of(Op.IS_NULL, "", value);
  }

  private static Expr not(boolean negated, Expr condition) {
    return negated ? Expr.of(Op.NOT, "", condition) : condition;
  }
}
