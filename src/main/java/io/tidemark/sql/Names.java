package io.tidemark.sql;

import io.tidemark.model.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names of tables and columns as people type them: bare, in brackets or in double quotes. */
public final class Names {
  public static final String QUOTED = "\\[(?:[^\\]]++|\\]\\])*+\\]|\"(?:[^\"]++|\"\")*+\"";

  /** Word processors put these in place of straight quotes. Inside a name, ’ is an apostrophe. */
  public static final Pattern CURLY_QUOTE = Pattern.compile("[“”„‘’‚]");

  /** SQL Server's limit. */
  private static final int MAX_LENGTH = 128;

  private static final Pattern PART =
      Pattern.compile("\\h*+(?:(" + QUOTED + ")\\h*+|([^.\\[\\]\"]*+))(\\.|\\z)");
  private static final Pattern TRAILING_SPACE = Pattern.compile("(?<!\\h)\\h++\\z");

  private Names() {}

  /**
   * Reads {@code schema.table}, or {@code table} in the schema dbo.
   *
   * @throws IllegalArgumentException with the cause and the fix
   */
  public static TableName table(String typed) {
    List<String> parts = parts(typed);
    if (parts.size() > 2) {
      throw new IllegalArgumentException(
          "'%s' has %d parts. Write schema.table; the URL names the server and the database."
              .formatted(typed, parts.size()));
    }
    String schema = parts.size() == 2 ? parts.get(0) : "dbo";
    return new TableName(checked(schema, typed), checked(parts.get(parts.size() - 1), typed));
  }

  /**
   * Unquotes one name.
   *
   * @throws IllegalArgumentException with the cause and the fix
   */
  public static String identifier(String typed) {
    List<String> parts = parts(typed);
    if (parts.size() > 1) {
      throw new IllegalArgumentException(
          "'%s' has a dot. Write the name without its table, or in brackets if the dot is part of it."
              .formatted(typed));
    }
    return checked(parts.get(0), typed);
  }

  /** The known name that was most likely meant, if any is near. It ignores case and punctuation. */
  public static Optional<String> suggest(String typed, Collection<String> known) {
    String wanted = letters(typed);
    int tolerance = Math.max(1, wanted.length() / 3);
    return known.stream()
        .filter(name -> Math.abs(wanted.length() - letters(name).length()) <= tolerance)
        .filter(name -> edits(wanted, letters(name)) <= tolerance)
        .min(Comparator.comparingInt(name -> edits(wanted, letters(name))))
        .or(() -> known.stream().filter(name -> extend(wanted, letters(name))).findFirst());
  }

  /** A sentence that suggests the nearest known name, or {@code otherwise} if none is near. */
  public static String didYouMean(Object typed, Collection<?> known, String otherwise) {
    return suggest(typed.toString(), known.stream().map(Object::toString).toList())
        .map(nearest -> "Did you mean " + nearest + "?")
        .orElse(otherwise);
  }

  static String unquote(String quoted) {
    String close = quoted.substring(quoted.length() - 1);
    return quoted.substring(1, quoted.length() - 1).replace(close + close, close);
  }

  /** As a user would type it, so that {@link #table} reads it back. */
  public static String typed(TableName table) {
    return typed(table.schema()) + "." + typed(table.name());
  }

  public static String typed(String name) {
    return name.matches("\\w+") ? name : bracket(name);
  }

  /** As a query must have it, with brackets only if it needs them. */
  public static String inSql(String name) {
    boolean bare =
        name.matches("[A-Za-z_]\\w*") && !Keywords.isReserved(name.toUpperCase(Locale.ROOT));
    return bare ? name : bracket(name);
  }

  public static String tableInSql(TableName table) {
    return inSql(table.schema()) + "." + inSql(table.name());
  }

  public static String bracket(String name) {
    return "[" + name.replace("]", "]]") + "]";
  }

  public static String trim(String text) {
    return TRAILING_SPACE.matcher(text.strip()).replaceFirst("").replaceFirst("^\\h+", "");
  }

  /**
   * The unquoted names between the dots.
   *
   * @throws IllegalArgumentException with the cause and the fix
   */
  public static List<String> parts(String typed) {
    List<String> parts = new ArrayList<>();
    Matcher part = PART.matcher(typed.strip());
    do {
      if (!part.lookingAt()) {
        throw new IllegalArgumentException(
            "The brackets or quotes in '%s' do not enclose a whole name. Write it like [Order Details], with ]] for a ] inside."
                .formatted(typed));
      }
      if (part.group(2) != null && CURLY_QUOTE.matcher(part.group(2)).lookingAt()) {
        throw new IllegalArgumentException(
            "The curly quote %s does not quote a name. Remove it and its pair, or write the name in [brackets]."
                .formatted(part.group(2).charAt(0)));
      }
      parts.add(part.group(1) != null ? unquote(part.group(1)) : trim(part.group(2)));
      if (part.group(3).isEmpty()) {
        return parts;
      }
      part.region(part.end(), part.regionEnd());
    } while (true);
  }

  private static String checked(String name, String typed) {
    if (name.isBlank()) {
      throw new IllegalArgumentException("A name is missing in '%s'. Fill it in.".formatted(typed));
    }
    if (name.length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "A name has %d characters. Use at most %d.".formatted(name.length(), MAX_LENGTH));
    }
    if (name.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException(
          "A name has a line break, a tab or another control character. Remove it.");
    }
    return name;
  }

  private static String letters(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
  }

  /** Whether one is the other cut short, as "user" is of "username". */
  private static boolean extend(String a, String b) {
    return Math.min(a.length(), b.length()) >= 4 && (a.startsWith(b) || b.startsWith(a));
  }

  /** Edit distance, in which swapping two neighbours is one edit. */
  private static int edits(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
