package io.tidemark.sql;

import io.tidemark.sql.Place.Placed;
import io.tidemark.sql.Query.Cte;
import io.tidemark.sql.Query.Ordered;
import io.tidemark.sql.Query.Table;
import io.tidemark.sql.Syntax.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Lists, in the text's order, the obstacles that can be seen without a catalog. */
public final class Obstacles {
  /** Bounds the time spent on messages. Nobody would read more. */
  private static final int MAX_LISTED = 500;

  private final boolean entry;
  private final Session session;
  private final List<Refused> found = new ArrayList<>();

  /**
   * A short form such as BETWEEN repeats its operand, whose obstacles must be reported only once.
   */
  private final Set<Placed> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  /**
   * Parts that need no message of their own, because the node above them decides whether they are
   * allowed.
   */
  private final Set<Placed> covered = Collections.newSetFromMap(new IdentityHashMap<>());

  /** The name of the CTE that is being visited, or empty. */
  private String cte = "";

  private Obstacles(boolean entry, Session session) {
    this.session = session;
    this.entry = entry;
  }

  public static List<Refused> in(Query query) {
    Obstacles obstacles = new Obstacles(false, query.session());
    obstacles.visit(query.body());
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Cte cte : query.with()) {
      if (!names.add(cte.name())) {
        obstacles.found.add(new Refused(cte.at(), Unsupported.CTE_ONCE));
      }
      obstacles.cte = cte.name();
      obstacles.visit(cte.body());
    }
    return obstacles.inOrder();
  }

  /** For a dimension, a measure or a condition of a {@code from} fact, which sees one row. */
  public static List<Refused> inEntry(Syntax expression, Session session) {
    Obstacles obstacles = new Obstacles(true, session);
    obstacles.visit(expression);
    return obstacles.inOrder();
  }

  private List<Refused> inOrder() {
    return found.stream().sorted(Comparator.comparingInt(Refused::at)).toList();
  }

  private void visit(Placed part) {
    if (found.size() >= MAX_LISTED || !seen.add(part)) {
      return;
    }
    String reason = part instanceof Syntax node ? ofExpression(node) : ofQuery(part);
    if (reason != null && !covered.contains(part)) {
      found.add(new Refused(part.at(), reason));
    }
    if (part instanceof Ordered ordered && !ordered.limits()) {
      // A fact has no order, so the keys are never computed.
      visit(ordered.body());
    } else if (!(entry && part instanceof Syntax node && node.is(Kind.SUBQUERY))) {
      Query.children(part).forEach(this::visit);
    }
  }

  private @Nullable String ofExpression(Syntax node) {
    String text = node.text();
    return switch (node.kind()) {
      case NAME -> {
        covered.addAll(node.args());
        yield entry && !node.args().isEmpty() ? qualifiedColumn(Printer.print(node)) : null;
      }
      case CALL -> {
        if (entry) {
          yield SqlFunctions.OVER_MANY_ROWS.contains(text) || SqlFunctions.isGrouping(text)
              ? manyRows(text)
              : obstacle(node);
        }
        yield SqlFunctions.CLOCK.contains(text) || SqlFunctions.isGrouping(text)
            ? null
            : obstacle(node);
      }
      case AGGREGATE -> entry ? manyRows(text) : null;
      case OVER -> {
        if (entry || SqlFunctions.WINDOW.contains(node.arg(0).text())) {
          covered.add(node.arg(0));
        }
        yield entry ? manyRows("OVER") : null;
      }
      case WITHIN_GROUP ->
          SqlFunctions.OVER_MANY_ROWS.contains(node.arg(0).text())
              ? null
              : "WITHIN GROUP does not belong to this function. Remove it.";
      case KEYWORD ->
          !entry && text.equalsIgnoreCase("CURRENT_TIMESTAMP")
              ? null
              : keyword(text.toUpperCase(Locale.ROOT)) + " For a column, write [" + text + "].";
      case SUBQUERY ->
          entry
              ? "A subquery is not allowed, because its result can change while the row does not."
                  + " Use `join` for a parent table's columns."
              : null;
      case GROUPING -> {
        if (text.isEmpty()) {
          yield "These parentheses must hold one value. Look for a missing function or operator.";
        }
        node.args().stream().filter(arg -> arg.is(Kind.GROUPING)).forEach(covered::add);
        yield entry ? manyRows(text) : null;
      }
      default -> null;
    };
  }

  private @Nullable String obstacle(Syntax call) {
    return SqlFunctions.obstacle(call.text()).or(() -> session.obstacle(call)).orElse(null);
  }

  private @Nullable String ofQuery(Placed part) {
    return part instanceof Table table
            && table.schema().isEmpty()
            && table.name().equalsIgnoreCase(cte)
        ? Unsupported.RECURSION
        : null;
  }

  private static String keyword(String keyword) {
    return Keywords.BOOLEANS.contains(keyword)
        ? Unsupported.foreign(keyword, "1 or 0 for a bit")
        : SqlFunctions.changes(keyword);
  }

  private static String manyRows(String what) {
    return what
        + " works on many rows, and an expression sees one. Tidemark sums each measure itself:"
        + " write Quantity for SUM(Quantity), and `Lines: 1` for COUNT(*).";
  }

  public static String qualifiedColumn(String name) {
    return name
        + " is a qualified name. An expression sees only its own table's columns, so write the"
        + " column alone; a parent's columns go under its `join` entry.";
  }
}
