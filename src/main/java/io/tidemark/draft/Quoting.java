package io.tidemark.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.model.Printable;
import io.tidemark.model.TableName;
import java.util.regex.Pattern;

/** Writes names and values so that SQL and YAML read them as text, and quotes only if need be. */
final class Quoting {
  /**
   * The characters that YAML refuses or takes for a line break. The query is a block of text, which
   * cannot escape them.
   */
  private static final Pattern UNWRITABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\p{Cs}\\x{FFFE}\\x{FFFF}]");

  private static final Pattern PLAIN_VALUE =
      Pattern.compile("(?!(?i:null)$)[A-Za-z/][\\w.:/;=?&-]*+(?<!:)");

  private Quoting() {}

  static boolean isWritable(String name) {
    return !name.isBlank() && !UNWRITABLE.matcher(name).find();
  }

  static boolean isWritable(TableName table) {
    return isWritable(table.schema()) && isWritable(table.name());
  }

  /** A line of SQL that does nothing, whatever the text has. */
  static String comment(String text) {
    return "-- " + escaped(text);
  }

  static String yaml(String value) {
    return PLAIN_VALUE.matcher(value).matches()
        ? value
        : '"' + escaped(value.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }

  /** Cuts a name to at most this many bytes of UTF-8. */
  static String shortened(String name, int bytes) {
    String start = name;
    while (start.getBytes(UTF_8).length > bytes) {
      start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
    }
    return start.strip();
  }

  private static String escaped(String text) {
    return UNWRITABLE
        .matcher(Printable.of(text))
        .replaceAll(found -> "\\\\u%04X".formatted((int) found.group().charAt(0)));
  }
}
