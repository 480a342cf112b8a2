package io.tidemark.sql;

import io.tidemark.sql.SqlToken.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The parser's position in a text, and its messages for what it does not expect there. */
final class Tokens {
  private static final Set<String> AFTER_QUERY =
      Set.of(")", "UNION", "EXCEPT", "INTERSECT", "ORDER");

  private final String sql;
  private final List<SqlToken> all;
  private final SqlToken end;
  private final BitSet skipped = new BitSet();

  /** For the index of each opening parenthesis, that of its closing one. */
  private final int[] closers;

  /**
   * Whether this is a single expression of a {@code from} fact, where fewer words are keywords than
   * in a query.
   */
  private boolean entry;

  private int position;
  private int nesting;

  Tokens(String sql, boolean entry) {
    this.sql = sql;
    this.entry = entry;
    all = SqlToken.split(sql);
    end = new SqlToken(Kind.SYMBOL, "", sql.stripTrailing().length());
    closers = new int[all.size()];
    Deque<Integer> open = new ArrayDeque<>();
    for (; !atEnd(); position++) {
      if (position == Bounds.MAX_TOKENS) {
        throw refuse(Bounds.TOO_LONG);
      } else if (at("(")) {
        open.push(position);
        requireNesting(open.size());
      } else if (at(")")) {
        if (open.isEmpty()) {
          throw refuse("A ) closes nothing. Remove it, or add its (.");
        }
        closers[open.pop()] = position;
      }
    }
    if (!open.isEmpty()) {
      throw new Refused(all.get(open.element()).at(), "A ( is never closed. Add its ).");
    }
    position = 0;
  }

  SqlToken peek() {
    return peek(0);
  }

  SqlToken peek(int ahead) {
    int index = position + ahead;
    return index >= 0 && index < all.size() ? all.get(index) : end;
  }

  SqlToken next() {
    SqlToken token = peek();
    position++;
    return token;
  }

  Place place() {
    return new Place(peek().at());
  }

  boolean atEnd() {
    return position >= all.size();
  }

  /** Whether these signs or keywords come next. */
  boolean at(String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!peek(i).is(words[i])) {
        return false;
      }
    }
    return true;
  }

  boolean accept(String... words) {
    boolean found = at(words);
    position += found ? words.length : 0;
    return found;
  }

  boolean acceptAny(Set<String> words) {
    return peek().isAny(words) && accept(peek().text());
  }

  void expect(String... words) {
    for (String word : words) {
      if (!accept(word)) {
        throw word.equals(")") ? unexpected() : missing("`" + word + "`", "");
      }
    }
  }

  /** If these words come next, skips them and the parentheses that the last of them opens. */
  boolean skipGroup(String... words) {
    int from = peek().at();
    if (!accept(words)) {
      return false;
    }
    position = closers[position - 1] + 1;
    skipped.set(from, peek(-1).at() + 1);
    return true;
  }

  /** The text, with spaces in place of the groups that have been skipped. */
  String withoutSkipped() {
    StringBuilder text = new StringBuilder(sql);
    skipped.stream().forEach(at -> text.setCharAt(at, ' '));
    return text.toString();
  }

  /** Whether a query in parentheses comes next, unlike in {@code ((SELECT 1) + 2)}. */
  boolean atSubquery() {
    int ahead = 1;
    while (peek(ahead).is("(")
        && peek(closers[position + ahead] + 1 - position).isAny(AFTER_QUERY)) {
      ahead++;
    }
    SqlToken first = peek(ahead);
    return at("(") && (first.is("SELECT") || first.is("VALUES") || (first.is("WITH") && !entry));
  }

  /** Whether the next token is the GO that ends a batch, and not an alias. */
  boolean atGo() {
    return at("GO") && (peek(1).equals(end) || peek(1).is(";") || (startsLine(0) && startsLine(1)));
  }

  private boolean startsLine(int ahead) {
    return sql.substring(peek(ahead - 1).at(), peek(ahead).at()).lines().count() > 1
        || "\r\n".indexOf(sql.charAt(peek(ahead).at() - 1)) >= 0;
  }

  boolean atName() {
    SqlToken token = peek();
    boolean keyword =
        token.isAny(Keywords.OF_EXPRESSIONS)
            || (!entry && (token.isAny(Keywords.OF_QUERIES) || token.isAny(Keywords.STATEMENTS)));
    return token.isName() && (!keyword || peek(1).is("."));
  }

  /** Reads a name that defines or finds a table or a result's column. */
  String name() {
    if (!atName()) {
      throw missing("A name", " A name that is a keyword goes in brackets.");
    }
    return checked(next());
  }

  static String checked(SqlToken name) {
    try {
      return Names.identifier(
          Names.bracket(name.kind() == Kind.STRING ? name.string() : name.unquoted()));
    } catch (IllegalArgumentException e) {
      throw new Refused(name.at(), String.valueOf(e.getMessage()));
    }
  }

  /** Reads names between dots. It stops before {@code .*}, and reads {@code a..b} as a.dbo.b. */
  List<SqlToken> dottedName() {
    List<SqlToken> parts = new ArrayList<>(List.of(next()));
    while (!at(".", "*") && accept(".")) {
      if (at(".")) {
        parts.add(new SqlToken(Kind.WORD, "dbo", next().at()));
      }
      if (!peek().isName()) {
        throw missing("A name", "");
      }
      parts.add(next());
    }
    return parts;
  }

  /** Reads one or more, between commas. */
  <T> List<T> list(Supplier<T> element) {
    List<T> elements = new ArrayList<>();
    do {
      elements.add(element.get());
    } while (accept(","));
    return List.copyOf(elements);
  }

  <T> T parenthesized(Supplier<T> inside) {
    expect("(");
    // This repeats nested(), to save a stack frame for each pair of parentheses.
    requireNesting(++nesting);
    T result = inside.get();
    nesting--;
    expect(")");
    return result;
  }

  /** Reads a query in parentheses, with a query's keywords even inside an entry. */
  <T> T subquery(Supplier<T> inside) {
    boolean outside = entry;
    entry = false;
    // It counts as two levels, since it takes more of the stack.
    T result = nested(() -> parenthesized(inside));
    entry = outside;
    return result;
  }

  /** The names in parentheses, if any come next. */
  List<String> columns() {
    return at("(") ? parenthesized(() -> list(this::name)) : List.of();
  }

  /**
   * Every recursion of the parser passes through here or {@link #parenthesized}, which bounds its
   * stack.
   */
  <T> T nested(Supplier<T> inside) {
    requireNesting(++nesting);
    T result = inside.get();
    nesting--;
    return result;
  }

  private void requireNesting(int depth) {
    if (depth > Bounds.MAX_NESTING) {
      throw refuse(Bounds.TOO_NESTED);
    }
  }

  Refused refuse(String message) {
    return new Refused(peek().at(), message);
  }

  Refused missing(String what, String advice) {
    return wrongSyntax(what + " is missing " + where() + ". Add it." + advice);
  }

  /** For a token that follows a whole expression or clause, and does not belong there. */
  Refused unexpected() {
    if (entry && at("AS")) {
      return refuse("AS cannot name a column here. Write `Name: expression`.");
    } else if (entry && at(";")) {
      return refuse("A ; ends a statement, and this must be one expression. Remove it.");
    } else if (entry && at(",")) {
      return refuse("A comma separates two expressions. Give each an entry of its own.");
    }
    return wrongSyntax(
        "%s is missing %s. Add it, or put a name that has spaces in brackets, like [Order Date]."
            .formatted(entry ? "An operator" : "A comma or an operator", where()));
  }

  private Refused wrongSyntax(String fault) {
    String opening = entry ? "" : atEnd() ? "The query ends too soon. " : "The syntax is wrong. ";
    return refuse(Unsupported.token(peek(-1), peek(), peek(1)).orElse(opening + fault));
  }

  private String where() {
    return atEnd() ? "at the end" : "before `" + peek().text() + "`";
  }
}
