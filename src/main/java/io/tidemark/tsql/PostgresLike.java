package io.tidemark.tsql;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.model.SqlType;
import io.tidemark.sql.Refused;

/** T-SQL's LIKE as a regular expression, since PostgreSQL's has no brackets. */
final class PostgresLike {
  private static final int NO_ESCAPE = -1;

  private final Expr like;
  private final int[] pattern;
  private final int escape;
  private int at;

  private PostgresLike(Expr like) {
    this.like = like;
    this.pattern = like.arg(1).text().codePoints().toArray();
    this.escape = like.args().size() > 2 ? like.arg(2).text().codePointAt(0) : NO_ESCAPE;
  }

  /** The SQL of the regular expression that stands for its pattern. */
  static String regex(Expr like, PostgresWriter writer) {
    // Unless one side is Unicode, spaces at the end of the text need no match.
    String end = like.args().stream().anyMatch(arg -> Types.isUnicode(arg.type())) ? "$" : " *$";
    boolean escapes = like.args().size() > 2;
    if (escapes && !(like.arg(1).is(Op.STRING) && like.arg(2).is(Op.STRING))) {
      throw new Untranslated(like, "LIKE with ESCAPE, unless pattern and escape are literals");
    } else if (escapes && like.arg(2).text().length() != 1) {
      throw new Refused(like.arg(2).at(), "ESCAPE takes one character. Write one, such as '!'.");
    }
    return like.arg(1).is(Op.STRING)
        ? Template.quoted("^" + new PostgresLike(like).regex() + end)
        : "('^' || %s || '%s')".formatted(computed(writer.text(like.arg(1))), end);
  }

  private static String computed(String pattern) {
    return Template.fill(
        "CASE WHEN strpos(@0, '[') > 0 THEN %s ELSE replace(replace(regexp_replace(@0, %s, %s, 'g'), '_', '.'), '%%', '.*') END"
            .formatted(
                Template.failure(
                    "PostgreSQL does not translate brackets in a computed pattern of LIKE",
                    "@0",
                    SqlType.text(0)),
                Template.quoted("[\\\\.^$|()*+?{}]"),
                Template.quoted("\\\\\\&")),
        pattern);
  }

  private String regex() {
    StringBuilder regex = new StringBuilder();
    while (at < pattern.length) {
      regex.append(skip('%') ? ".*" : skip('_') ? "." : skip('[') ? set() : literal(next()));
    }
    return regex.toString();
  }

  private String set() {
    StringBuilder set = new StringBuilder(skip('^') ? "[^" : "[");
    if (skip(']')) {
      throw malformed();
    }
    while (!skip(']')) {
      int first = next();
      set.append(literal(first));
      if (at + 1 < pattern.length && pattern[at + 1] != ']' && skip('-')) {
        int last = next();
        if (last < first) {
          throw malformed();
        }
        set.append('-').append(literal(last));
      }
    }
    return set + "]";
  }

  private boolean skip(char sign) {
    boolean found = at < pattern.length && pattern[at] == sign && sign != escape;
    at += found ? 1 : 0;
    return found;
  }

  private int next() {
    at += at < pattern.length && pattern[at] == escape ? 1 : 0;
    if (at >= pattern.length) {
      throw malformed();
    }
    return pattern[at++];
  }

  private static String literal(int character) {
    boolean sign = character < 128 && !Character.isLetterOrDigit(character);
    return (sign ? "\\" : "") + Character.toString(character);
  }

  private Untranslated malformed() {
    return new Untranslated(
        like.arg(1),
        "LIKE with brackets that are open, empty or backwards, or an escape at the end");
  }
}
