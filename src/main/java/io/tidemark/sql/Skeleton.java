package io.tidemark.sql;

import static io.tidemark.sql.SqlFunctions.words;

import io.tidemark.sql.SqlToken.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * SQL as the parser gets it: keywords and signs, with each name and literal replaced by its token's
 * number. So the parser meets none of T-SQL's quoting, takes no column for a keyword of another
 * dialect, and every leaf of its tree leads back to its place in the text.
 *
 * <p>Forms with a syntax of their own become calls: {@code CAST(x AS int)} is {@code CAST(x, int)}.
 */
final class Skeleton {
  static final int MAX_TOKENS = 10_000;
  static final int MAX_NESTING = 40;

  private static final Set<String> KEYWORDS =
      words(
          "SELECT DISTINCT FROM WHERE GROUP BY HAVING ORDER ASC DESC WITH AS UNION ALL JOIN INNER"
              + " LEFT RIGHT OUTER ON AND OR NOT IN IS NULL LIKE ESCAPE BETWEEN CASE WHEN THEN ELSE"
              + " END COLLATE");
  private static final Set<String> JOIN_HINTS = words("LOOP HASH MERGE REMOTE");
  private static final Set<String> JOIN_KINDS = words("INNER LEFT RIGHT OUTER");
  private static final Set<String> COMPARING = words("< > = !");
  private static final Set<String> SIGNS = words("+ - ~");
  private static final String OPERAND_OF_CASE = "CASE (";
  private static final Set<String> BITWISE = words("& | ^");
  private static final Set<String> TYPED_LITERALS = words("DATE TIME TIMESTAMP DECIMAL NUMERIC");

  private final List<SqlToken> tokens;
  private final SqlToken end;
  private final StringBuilder text = new StringBuilder();
  private final NavigableMap<Integer, SqlToken> byOffset = new TreeMap<>();

  /** For each open parenthesis the word before it, and each open CASE. */
  private final Deque<String> open = new ArrayDeque<>();

  Skeleton(String sql) {
    tokens = withoutTerminators(SqlToken.split(sql, true));
    end = new SqlToken(Kind.SYMBOL, "", false, sql.stripTrailing().length());
    if (tokens.isEmpty()) {
      throw new Refused(0, "There is no query here. Write a SELECT.");
    }
    if (tokens.size() > MAX_TOKENS) {
      throw new Refused(
          token(MAX_TOKENS).at(),
          "The query has more than "
              + MAX_TOKENS
              + " words and signs. Split it into several facts.");
    }
    for (int i = 0; i < tokens.size(); ) {
      byOffset.put(text.length(), token(i));
      i += write(i);
      text.append(' ');
    }
    byOffset.put(text.length() - 1, end);
  }

  String text() {
    return text.toString();
  }

  /** The token that a name, a number or a string of the skeleton stands for. */
  SqlToken token(String placeholder) {
    if (!placeholder.matches("n?\\d+|'\\d+'")) {
      // The parser lets some keywords pass for names.
      throw syntaxError(
          tokens.stream().filter(token -> token.is(placeholder)).findFirst().orElse(end));
    }
    return token(Integer.parseInt(placeholder.replaceAll("\\D", "")));
  }

  /** The token at an offset in the skeleton. */
  SqlToken at(int offset) {
    return byOffset.floorEntry(Math.max(0, offset)).getValue();
  }

  static Refused syntaxError(SqlToken token) {
    return new Refused(
        token.at(),
        (token.text().isEmpty()
                ? "The query ends too soon."
                : "The syntax is wrong at or after `" + token.text() + "`.")
            + " Look for a missing comma, operator or parenthesis. A name that is a keyword goes in"
            + " brackets.");
  }

  SqlToken end() {
    return end;
  }

  private SqlToken token(int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index) : end;
  }

  private static List<SqlToken> withoutTerminators(List<SqlToken> all) {
    List<SqlToken> kept = new ArrayList<>(all);
    while (!kept.isEmpty()
        && (kept.get(kept.size() - 1).is(";")
            || (kept.get(kept.size() - 1).is("GO") && kept.get(kept.size() - 1).spaced()))) {
      kept.remove(kept.size() - 1);
    }
    return kept.stream().dropWhile(token -> token.is(";")).toList();
  }

  /** Returns how many tokens it took. */
  private int write(int i) {
    SqlToken token = token(i);
    boolean partOfName = token(i - 1).is(".") || token(i + 1).is(".");
    if (token.kind() == Kind.QUOTED || (token.kind() == Kind.WORD && partOfName)) {
      return put("n" + i, 1);
    }
    Unsupported.because(token(i - 1), token, token(i + 1))
        .ifPresent(
            reason -> {
              throw new Refused(token.at(), reason);
            });
    return switch (token.kind()) {
      case STRING -> put("'" + i + "'", 1);
      case NUMBER -> put(Integer.toString(i), 1);
      case SYMBOL -> symbol(i);
      default -> word(i);
    };
  }

  private int symbol(int i) {
    SqlToken token = token(i);
    if (token.is("(") && token(i + 1).is("NOLOCK") && token(i + 2).is(")")) {
      return 3;
    } else if (token.is("(")) {
      nest(token, token(i - 1).upper());
    } else if (token.is(")")) {
      open.poll();
    } else if (token.is("|") && token(i + 1).is("|")) {
      throw new Refused(token.at(), "|| is not supported. Write + or CONCAT.");
    } else if (token.isAny(BITWISE)) {
      // In T-SQL these bind as + does, and in the parser's grammar they do not.
      return put("+ n" + i + " +", 1);
    } else if (token.isAny(COMPARING) && token(i + 1).isAny(COMPARING)) {
      String sign = token.text() + token(i + 1).text();
      return put(sign.equals("!<") ? ">=" : sign.equals("!>") ? "<=" : sign, 2);
    }
    return put(token.text(), 1);
  }

  private int word(int i) {
    SqlToken token = token(i);
    SqlToken next = token(i + 1);
    String call = open.isEmpty() ? "" : open.element();
    if ((token.is("WITH") || token.is("OPTION")) && next.is("(")) {
      return afterParentheses(i + 1) - i;
    } else if ((token.isAny(JOIN_HINTS) && token(i - 1).isAny(JOIN_KINDS))
        || (token.is("ALL") && !token(i - 1).is("UNION"))) {
      return 1;
    } else if ((token.is("AS") && call.matches("(TRY_)?CAST"))
        || (token.is("FROM") && call.matches("EXTRACT|TRIM"))) {
      return put(",", 1);
    } else if (token.is("DOUBLE") && next.is("PRECISION")) {
      return put("n" + i, 2);
    } else if (token.is("AT") && next.is("TIME") && token(i + 2).is("ZONE")) {
      return put("AT TIME ZONE", 3);
    } else if (token.isAny(TYPED_LITERALS) && next.kind() == Kind.STRING) {
      return put("n%s ( '%s' )".formatted(i, i + 1), 2);
    } else if (token.is("INTERVAL") && next.kind() == Kind.STRING && token(i + 2).isName()) {
      return put("n%s ( '%s' , n%s )".formatted(i, i + 1, i + 2), 3);
    }
    if (token.is("CASE") && next.isAny(SIGNS)) {
      // The parser would subtract from a column named CASE.
      nest(token, OPERAND_OF_CASE);
      return put("CASE (", 1);
    } else if (token.is("WHEN") && call.equals(OPERAND_OF_CASE)) {
      open.pop();
      open.push("CASE");
      return put(") WHEN", 1);
    } else if (token.is("CASE")) {
      nest(token, "CASE");
    } else if (token.is("END")) {
      open.poll();
    }
    boolean function = (token.is("LEFT") || token.is("RIGHT")) && next.is("(");
    return put(token.isAny(KEYWORDS) && !function ? token.upper() : "n" + i, 1);
  }

  private void nest(SqlToken opening, String within) {
    open.push(within);
    if (open.size() > MAX_NESTING) {
      throw new Refused(
          opening.at(),
          "Parentheses and CASE nest more than " + MAX_NESTING + " deep. Simplify the query.");
    }
  }

  private int afterParentheses(int first) {
    int depth = 0;
    int i = first;
    do {
      depth += token(i).is("(") ? 1 : token(i).is(")") ? -1 : 0;
      i++;
    } while (depth > 0 && i < tokens.size());
    if (depth > 0) {
      throw new Refused(token(first).at(), "A ( is never closed. Add its ).");
    }
    return i;
  }

  private int put(String piece, int tokensTaken) {
    text.append(piece);
    return tokensTaken;
  }
}
