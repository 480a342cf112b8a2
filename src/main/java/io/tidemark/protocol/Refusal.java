package io.tidemark.protocol;

/**
 * The warehouse has looked at some increments, and can never publish them. It wrote nothing of
 * them.
 */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Refusal(String message) {
    super(message);
  }
}
