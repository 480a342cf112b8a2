package io.tidemark.model;

import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How SQL Server compares a text, as far as its collation's name says. The warehouse stores this as
 * JSON.
 *
 * @param rank when an operation combines two texts, the collation of higher rank is used
 */
public record Collation(String name, Rank rank) {
  /** T-SQL's collation labels, from the weakest. */
  public enum Rank {
    DATABASE,
    COLUMN,
    /**
     * The result of combining columns of different collations. It can be neither compared nor
     * grouped.
     */
    CONFLICT,
    NAMED
  }

  /**
   * Null if the name is not of SQL Server's form. The sandbox has such collations, and they compare
   * character by character.
   */
  public static @Nullable Collation of(@Nullable String name, Rank rank) {
    return name != null && name.matches("(?i)\\w+_(C[IS]_A[IS]|BIN2?)(_\\w+)?")
        ? new Collation(name, rank)
        : null;
  }

  public static @Nullable Collation common(@Nullable Collation one, @Nullable Collation other) {
    if (one == null || other == null) {
      return one == null ? other : one;
    } else if (one.rank != other.rank) {
      return one.rank.compareTo(other.rank) > 0 ? one : other;
    }
    return one.name.equalsIgnoreCase(other.name) ? one : new Collation(one.name, Rank.CONFLICT);
  }

  /**
   * A key that is the same for any two texts that some collation treats as equal. Texts that no
   * collation treats as equal may also share a key.
   */
  public static String coarsestKey(String text) {
    String letters =
        Normalizer.normalize(text, Normalizer.Form.NFKD)
            .toUpperCase(Locale.ROOT)
            .replace("Æ", "AE")
            .replace("Œ", "OE")
            .replace("Þ", "TH")
            .replaceAll("[\\p{M}\\p{Cf}\\x{10000}-\\x{10FFFF}]| +$", "");
    return letters
        .chars()
        .map(c -> c >= 'ァ' && c <= 'ヶ' ? c - 'ァ' + 'ぁ' : c)
        .mapToObj(Character::toString)
        .collect(joining());
  }

  /** Whether it takes some texts for equal that differ in more than their trailing spaces. */
  public boolean folds() {
    return !has("BIN2?");
  }

  public boolean ignoresCase() {
    return has("CI");
  }

  public boolean ignoresAccents() {
    return has("AI");
  }

  public boolean ignoresKana() {
    return folds() && !has("KS");
  }

  public boolean ignoresWidth() {
    return folds() && !has("WS");
  }

  /** Whether it counts a character beyond U+FFFF, such as an emoji, as two. */
  public boolean splitsPairs() {
    return !has("SC|UTF8|140");
  }

  /**
   * Whether its name starts with {@code SQL_}. Such a collation has simpler rules for varchar than
   * for nvarchar.
   */
  public boolean predatesWindows() {
    return has("SQL");
  }

  /**
   * The flags of its name, such as {@code CI_AI}. Collations of one language differ in little else.
   */
  public String sensitivity() {
    return Stream.of("CI", "CS", "AI", "KS", "WS").filter(this::has).collect(joining("_"));
  }

  /** Whether a part of its name, between underscores, matches. */
  public boolean has(String regex) {
    return name.matches("(?i)(.*_)?(" + regex + ")(_.*)?");
  }
}
