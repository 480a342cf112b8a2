package io.tidemark.warehouse.publish;

import io.tidemark.warehouse.fact.FactErrors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which fact a call to the warehouse is working on, so that its error can name the fact.
 * A catch around the statement could not do that, since the error is only classified later, once
 * the connection has been given up.
 */
final class Attempt {
  static final String ARCHIVE = "The archive";

  private final boolean seeksMisfit;
  private @Nullable Object subject;

  /** See {@link io.tidemark.warehouse.fact.PublishSql#seeksMisfit}. */
  Attempt(boolean seeksMisfit) {
    this.seeksMisfit = seeksMisfit;
  }

  boolean seeksMisfit() {
    return seeksMisfit;
  }

  /** Notes that the next statements are about this fact, or about the {@link #ARCHIVE}. */
  void turnTo(Object name) {
    subject = name;
  }

  /** Notes that the next statements are about the whole pipeline. */
  void leave() {
    subject = null;
  }

  boolean hasSubject() {
    return subject != null;
  }

  /** Runs the call. If it fails, the error names what was being worked on. */
  <T> T run(Supplier<T> call) {
    try {
      return call.get();
    } catch (RuntimeException e) {
      throw subject == null ? e : FactErrors.named(subject, e);
    }
  }
}
