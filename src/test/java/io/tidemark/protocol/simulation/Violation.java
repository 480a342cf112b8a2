package io.tidemark.protocol.simulation;

/** A guarantee does not hold. It is an error so that nothing under test can catch it. */
final class Violation extends AssertionError {
  private static final long serialVersionUID = 1L;

  Violation(String message) {
    super(message);
  }
}
