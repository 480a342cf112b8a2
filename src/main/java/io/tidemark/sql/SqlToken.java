package io.tidemark.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One word, literal or sign of SQL.
 *
 * @param at its offset in the SQL
 */
public record SqlToken(Kind kind, String text, int at) {

  /** In the order in which they are tried. */
  public enum Kind {
    STRING("[Nn]?'(?:[^']++|'')*+'"),
    QUOTED(Names.QUOTED),
    NUMBER("0[xX]\\p{XDigit}*|\\$?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d+)?"),
    WORD("[\\p{L}_][\\p{L}\\p{M}\\p{N}_$#@]*"),
    SYMBOL("::|[-+*/%=<>!~^&|(),.;]"),
    /** A character that no query can have, though the script around it can. */
    STRAY("[^'\"\\[]");

    private final Pattern pattern;

    Kind(String regex) {
      this.pattern = Pattern.compile(regex);
    }
  }

  private static final Pattern BLANK = Pattern.compile("[\\h\\v]+|--[^\\r\\n]*");

  /** Drops comments. Throws {@link Refused} for a quote or a comment that is never closed. */
  public static List<SqlToken> split(String sql) {
    List<SqlToken> tokens = new ArrayList<>();
    int at = 0;
    while (at < sql.length()) {
      int afterBlank = skipBlank(sql, at);
      if (afterBlank > at) {
        at = afterBlank;
      } else {
        SqlToken token = read(sql, at);
        tokens.add(token);
        at += token.text.length();
      }
    }
    return tokens;
  }

  /** Whether this is the given sign, or the given keyword in any letter case. */
  public boolean is(String signOrKeyword) {
    return text.equalsIgnoreCase(signOrKeyword);
  }

  public boolean isAny(Set<String> upperCaseKeywords) {
    return upperCaseKeywords.contains(upper());
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED;
  }

  public String upper() {
    return text.toUpperCase(Locale.ROOT);
  }

  public String unquoted() {
    return kind == Kind.QUOTED ? Names.unquote(text) : text;
  }

  /**
   * The value of a string literal. In T-SQL a backslash at the end of a line joins the next to it.
   */
  String string() {
    return text.substring(text.indexOf('\'') + 1, text.length() - 1)
        .replace("''", "'")
        .replaceAll("\\\\\\r?\\n", "");
  }

  private static int skipBlank(String sql, int start) {
    if (!sql.startsWith("/*", start)) {
      Matcher blank = BLANK.matcher(sql).region(start, sql.length());
      return blank.lookingAt() ? blank.end() : start;
    }
    // Block comments nest in T-SQL.
    int depth = 0;
    int at = start;
    while (at < sql.length()) {
      int step = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
      depth += step;
      at += step == 0 ? 1 : 2;
      if (depth == 0) {
        return at;
      }
    }
    throw new Refused(start, "A /* comment is never closed. End it with */.");
  }

  private static SqlToken read(String sql, int at) {
    for (Kind kind : Kind.values()) {
      Matcher matcher = kind.pattern.matcher(sql).region(at, sql.length());
      if (matcher.lookingAt()) {
        return new SqlToken(kind, matcher.group(), at);
      }
    }
    throw new Refused(at, explain(sql.codePointAt(at)));
  }

  /** Why a character cannot stand where it does. */
  static String explain(int character) {
    String shown = Character.toString(character);
    return switch (character) {
      case '\'', '"', '[' ->
          "A "
              + shown
              + " is never closed. Add the closing one. If the value has a # after a space, which"
              + " starts a YAML comment, put all of it in double quotes.";
      case ']' -> "A ] closes nothing. Remove it, or write ]] inside a bracketed name.";
      case '?', '@', '$', ':' ->
          "A "
              + shown
              + " starts a variable or a parameter, whose value is not in the row. Write the value"
              + " itself.";
      case '{', '}' -> "JDBC escapes in { } are not allowed. Write the database's own SQL.";
      case '‘', '’', '“', '”', '`' ->
          "A "
              + shown
              + " is not a quote in SQL. Write 'text' in straight quotes, and a [name] in"
              + " brackets.";
      default ->
          "The character %s (U+%04X) has no meaning here. Remove it, or put the name that has it in brackets."
              .formatted(shown, character);
    };
  }
}
