package io.tidemark.warehouse.publish;

import io.tidemark.warehouse.fact.FactErrors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what a call to the warehouse is working on. Its error is only classified once the
 * connection has been given up, far from the statement that failed.
 */
final class Attempt {
  static final String ARCHIVE = "The archive";

  private final boolean seeksMisfit;
  private @Nullable Object subject;

  /** As {@link io.tidemark.warehouse.fact.PublishSql#seeksMisfit}. */
  Attempt(boolean seeksMisfit) {
    this.seeksMisfit = seeksMisfit;
  }

  boolean seeksMisfit() {
    return seeksMisfit;
  }

  /** Takes the name of a fact, or {@link #ARCHIVE}. */
  void turnTo(Object name) {
    subject = name;
  }

  /** What follows is about the whole pipeline. */
  void leave() {
    subject = null;
  }

  boolean hasSubject() {
    return subject != null;
  }

  /** An error names what was being worked on. */
  <T> T run(Supplier<T> call) {
    try {
      return call.get();
    } catch (RuntimeException e) {
      throw subject == null ? e : FactErrors.named(subject, e);
    }
  }
}
