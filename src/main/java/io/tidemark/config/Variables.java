package io.tidemark.config;

import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in {@code ${NAME}}. A value may be a misplaced secret, so no message shows one. */
record Variables(Map<String, String> environment) {
  static final String NAME = "[A-Za-z_][A-Za-z0-9_]*";

  private static final Pattern USE = Pattern.compile("\\$\\$\\{|\\$\\{(?:(" + NAME + ")})?");

  /**
   * A name is shown in a message only if it looks like a variable's. Any other may be a password
   * that was typed there by mistake.
   */
  private static final Pattern NO_PASSWORD = Pattern.compile("[A-Z_]+|[A-Z0-9]+(_[A-Z0-9]+)+");

  /**
   * Throws IllegalArgumentException if a variable is malformed or not set. Variables within a
   * variable's value are not expanded.
   */
  String fill(String text) {
    String filled = USE.matcher(text).replaceAll(use -> Matcher.quoteReplacement(valueOf(use)));
    if (filled.isBlank()) {
      throw new IllegalArgumentException("Its variables are empty. Give them a value.");
    }
    return filled;
  }

  private String valueOf(MatchResult use) {
    String name = use.group(1);
    if (use.group().equals("$${")) {
      return "${";
    }
    if (name == null) {
      throw new IllegalArgumentException(
          "It has a ${ that is not of the form ${NAME}. For those two characters themselves, write"
              + " $${.");
    }
    String value = environment.get(name);
    if (value == null) {
      throw new IllegalArgumentException(
          "The environment variable %s is not set. Export it where this file is read."
              .formatted(
                  NO_PASSWORD.matcher(name).matches()
                      ? name
                      : "that is named at character " + (use.start() + 1)));
    }
    // An environment file that was saved on Windows leaves a carriage return.
    return value.strip();
  }
}
