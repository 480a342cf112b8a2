package io.tidemark.verify;

import io.tidemark.ir.FactDefinition;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;

/** Receives the outcome of a comparison, fact by fact. */
public interface VerifyReport {
  VerifyReport NONE = new VerifyReport() {};

  default void begin(Mark mark) {}

  default void beginFact(FactDefinition fact) {}

  default void difference(Difference difference) {}

  /** A closed key that the source has lost or changed without CDC, which is no drift. */
  default void unseen(Difference difference) {}

  default void endFact(FactOutcome outcome) {}

  /** A fact that is left out, since it lacks the range's dimension. */
  default void skipped(TableName fact, String dimension) {}

  default void end(boolean matches) {}
}
