package io.tidemark.model;

/**
 * Points an error message to an upgrade step in CHANGELOG.md, for cases that an earlier release
 * accepted.
 */
public final class Changelog {
  private Changelog() {}

  /** The last sentence of such a message. A test checks that CHANGELOG.md has each heading. */
  public static String step(String heading) {
    return "If you have upgraded, see \"" + heading + "\" in CHANGELOG.md.";
  }
}
