package io.tidemark.check;

import io.tidemark.jdbc.Faults;
import io.tidemark.model.Findings;
import java.sql.SQLException;
import java.util.Optional;

/** Asks questions that the login may lack the right to ask. */
final class Refusals {
  private Refusals() {}

  @FunctionalInterface
  interface Question<T> {
    T ask() throws SQLException;
  }

  /** Empty if the server refuses the question, and then {@code what} is not checked. */
  static <T> Optional<T> ask(Findings findings, String what, Question<T> question)
      throws SQLException {
    try {
      return Optional.of(question.ask());
    } catch (SQLException e) {
      findings.notChecked(what + ". The server said: " + refusalIn(e));
      return Optional.empty();
    }
  }

  /** The server's words, if it refuses the question. */
  static Optional<String> of(Question<?> question) throws SQLException {
    try {
      question.ask();
      return Optional.empty();
    } catch (SQLException e) {
      return Optional.of(refusalIn(e));
    }
  }

  private static String refusalIn(SQLException fault) throws SQLException {
    Faults.throwIfTransient(fault);
    return String.valueOf(fault.getMessage()).lines().findFirst().orElse("");
  }
}
