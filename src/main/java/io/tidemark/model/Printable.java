package io.tidemark.model;

import static java.util.stream.Collectors.joining;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes a database's text safe to print: what a terminal would obey or hide is escaped. */
public final class Printable {
  private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private Printable() {}

  /** The escapes are JSON's, so a line of JSON keeps its meaning. */
  public static String of(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(
            found -> found.group().chars().mapToObj("\\\\u%04X"::formatted).collect(joining()));
  }

  /** The same, but keeps line breaks. For a message that Tidemark has laid out itself. */
  public static String lines(String text) {
    return Stream.of(text.split("\n", -1)).map(Printable::of).collect(joining("\n"));
  }
}
