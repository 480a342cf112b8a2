package io.tidemark.model;

/** Leads from a refusal that an earlier release did not make to the step that deals with it. */
public final class Changelog {
  private Changelog() {}

  /** A sentence to end the refusal with. A test holds each heading against CHANGELOG.md. */
  public static String step(String heading) {
    return "If you have upgraded, see \"" + heading + "\" in CHANGELOG.md.";
  }
}
