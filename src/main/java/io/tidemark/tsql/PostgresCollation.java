package io.tidemark.tsql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.model.Collation;
import io.tidemark.model.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Imitates a collation of SQL Server on PostgreSQL, which has none with the same rules. A text gets
 * two keys. Texts with the same {@link #surely} key are certainly equal on SQL Server, and texts
 * with different {@link #perhaps} keys are certainly not. Any other pair is <i>in doubt</i>, such
 * as two emoji, which many collations take for equal.
 *
 * <p>Indexes are built on the second key, so a change to it needs a rebuild of each join.
 *
 * @param simple whether it has the simpler rules that an older collation has for varchar
 */
record PostgresCollation(Collation collation, boolean simple) {
  /** The characters whose rules are known, as a class of a regular expression. */
  private static final String KNOWN = "\\u0001-~À-įĴ-ķĹ-ľŁ-ňŊ-žΆ-ώЁ-џ–—‘’“”€ぁ-ゖァ-ヶー一-龥가-힣！-～ｦ-ﾟ";

  /**
   * The characters that no collation ignores. Older collations ignore letters that Unicode added
   * later.
   */
  private static final String WEIGHED =
      KNOWN
          + "\\u00a0-\\u00ac®-¿ƠơƯưḀ-ỹ、-〕"
          // Armenian, Hebrew, Arabic, the scripts of India, Thai and Georgian.
          + "\\u0531-\\u0587\\u05d0-\\u05ea\\u0621-\\u063a\\u0641-\\u064a\\u0660-\\u06d3"
          + "\\u0900-\\u0d7f\\u0e01-\\u0e5b\\u10d0-\\u10f6";

  /** The languages whose letters are equal as those of Latin1_General are, if accents count. */
  private static final String USUAL =
      "Latin1_General(?!_CP1254)|Unicode|French|Spanish|Swedish|Norwegian|Polish|Czech|Slovak"
          + "|Cyrillic|Ukrainian|Greek|Hebrew|Arabic|Japanese|Chinese|Korean";

  /** Characters whose order is the same under every collation of Latin1_General. */
  private static final String PLAIN = " 0-9a-z";

  /** These come after a space and before a digit, in an order that varies. */
  private static final String SIGNS = "!\"#$%&()*+,./";

  /**
   * Letters that a language takes for equal to others, although they do not just differ in an
   * accent. Each entry is a letter and what it becomes.
   */
  private record Alike(String languages, boolean ifAccentsCount, String letters) {}

  private static final List<Alike> ALIKE =
      List.of(
          new Alike("Swedish\\w*|Sweden|Estonian", false, "wv üy æä øö"),
          new Alike("Danish|Norwegian|Norway|Scandinavian", false, "üy äæ öø"),
          new Alike("Danish|Norwegian|Norway|Scandinavian", true, "åaa"),
          new Alike("Lithuanian|Latvian|Frisian", false, "yi"));

  private static final String SMALL_KANA = "ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮ";

  static PostgresCollation of(SqlType text) {
    Collation collation = requireNonNull(text.collation());
    return new PostgresCollation(collation, collation.predatesWindows() && !Types.isUnicode(text));
  }

  String surely(String text) {
    if (!collation.has(USUAL)) {
      return "(" + text + " COLLATE \"C\")";
    }
    String key = translated(folded(), "ς", "σ");
    key = simple ? key : replaced(key, "ß", "ss");
    if (collation.ignoresAccents() && isLatin()) {
      key =
          without(
              "normalize(" + key + ", NFD)",
              "(?<=[%s])[\\u0300-\\u036f]+".formatted(simple ? "AEIOUaeiou" : "A-Za-z"));
    }
    return unlessAscii(text, " OR @0 ~ " + Template.quoted("[^" + KNOWN + "]"), key);
  }

  String perhaps(String text) {
    String large = SMALL_KANA.chars().mapToObj(c -> Character.toString(c + 1)).collect(joining());
    String key = translated(folded(), "ςıİ" + SMALL_KANA, "σiI" + large);
    String expansions =
        "ßss æae œoe þth ÆAE ŒOE ÞTH" + (collation.has("PhoneBook") ? " äae öoe üue" : "");
    for (String pair : expansions.split(" ", -1)) {
      key = replaced(key, pair.substring(0, 1), pair.substring(1));
    }
    if (collation.ignoresAccents()) {
      key = translated("normalize(" + key + ", NFD)", "øđðłħŧØĐÐŁĦŦ", "oddlhtODDLHT");
    }
    // NFD splits Hangul syllables into their letters, so that range is kept too.
    return unlessAscii(withAlikeAsOne(text), "", without(key, "[^" + WEIGHED + "\\u1100-\\u11ff]"));
  }

  private String withAlikeAsOne(String text) {
    String key = text;
    for (Alike alike : ALIKE) {
      if (collation.has(alike.languages) && (alike.ifAccentsCount || collation.ignoresAccents())) {
        String inBothCases = alike.letters + " " + alike.letters.toUpperCase(Locale.ROOT);
        for (String pair : inBothCases.split(" ", -1)) {
          key = replaced(key + " COLLATE \"C\"", pair.substring(0, 1), pair.substring(1));
        }
      }
    }
    return key;
  }

  /** Whether LIKE goes letter by letter. In Czech, {@code 'c%'} does not match {@code ch}. */
  boolean matchesByLetter() {
    return collation.has(USUAL) && !collation.has("Traditional|Norwegian|Czech|Slovak");
  }

  /** Whether the capital of i is another letter than I. */
  boolean hasDotlessI() {
    return collation.has("Turkish|Azeri|CP1254");
  }

  /** Orders texts as the collation does, unless {@link #isOrderInDoubt}. */
  String order(String text) {
    String letters = "normalize(" + lower(surely(text)) + ", NFD)";
    return "rtrim(" + without(letters, "(?<=[a-z])[\\u0300-\\u036f]+") + ")";
  }

  /** The order is certain if the texts first differ in characters whose order is known. */
  String isOrderInDoubt(String one, String other) {
    String known = PLAIN + SIGNS + (simple ? "'-" : "");
    String certain =
        "(SELECT concat(x, y) ~ %s AND concat(x, y) !~ %s FROM unnest(string_to_array(%s, NULL), string_to_array(%s, NULL)) WITH ORDINALITY AS letters(x, y, n) WHERE x IS DISTINCT FROM y ORDER BY n LIMIT 1)"
            .formatted(
                Template.quoted("^[" + known + "]+$"),
                Template.quoted("^[^" + PLAIN + "]{2}$"),
                order(one),
                order(other));
    // Of texts that differ only in accents, one without any comes first.
    String ifSameLetters =
        collation.ignoresCase()
            ? "%s !~ '[^ -~]' OR %s !~ '[^ -~]'".formatted(surely(one), surely(other))
            : "false";
    return "(rtrim(%s) <> rtrim(%s) AND NOT %s)"
        .formatted(
            surely(one),
            surely(other),
            isLatin() ? "COALESCE(%s, %s)".formatted(certain, ifSameLetters) : "false");
  }

  private boolean isLatin() {
    return collation.has("Latin1_General(?!_CP125[^2])|Unicode");
  }

  /**
   * A template that removes from {@code @0} the width, kana type and case that the collation
   * ignores.
   */
  private String folded() {
    String key = "normalize(@0, %s)".formatted(collation.ignoresWidth() ? "NFKC" : "NFC");
    if (collation.ignoresKana()) {
      key = translated(key, range('ァ', 'ヶ'), range('ぁ', 'ゖ'));
    }
    return collation.ignoresCase() ? lower(key) : key;
  }

  /** Uses a far cheaper key for a text that is all ASCII, as most are. */
  private String unlessAscii(String text, String orIf, String key) {
    return Template.fill(
        "(CASE WHEN octet_length(@0) = length(@0)%s THEN %s ELSE %s END COLLATE \"C\")"
            .formatted(orIf, collation.ignoresCase() ? "lower(@0)" : "@0", key),
        "(" + text + " COLLATE \"C\")");
  }

  private static String lower(String text) {
    return "(lower(" + text + " COLLATE \"und-x-icu\") COLLATE \"C\")";
  }

  private static String translated(String text, String from, String to) {
    return "translate(%s, '%s', '%s')".formatted(text, from, to);
  }

  private static String replaced(String text, String from, String to) {
    return "replace(%s, '%s', '%s')".formatted(text, from, to);
  }

  private static String without(String text, String regex) {
    return "regexp_replace(%s, %s, '', 'g')".formatted(text, Template.quoted(regex));
  }

  private static String range(char first, char last) {
    return IntStream.rangeClosed(first, last).mapToObj(Character::toString).collect(joining());
  }
}
