package io.tidemark.model;

/** For commands that a message tells the user to type. */
public final class Shell {
  private Shell() {}

  /** The text as one argument that a POSIX shell passes on unchanged. */
  public static String word(String text) {
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
