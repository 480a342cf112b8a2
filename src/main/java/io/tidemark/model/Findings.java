package io.tidemark.model;

import static java.util.stream.Collectors.joining;

import io.tidemark.model.Finding.Level;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Collects what checks find, so that a user can fix all problems in one go. */
public final class Findings {
  private final Set<Finding> found = new LinkedHashSet<>();

  public void ok(String message) {
    add(Level.OK, message);
  }

  public void notChecked(String message) {
    add(Level.NOT_CHECKED, message);
  }

  public void warning(String message) {
    add(Level.WARNING, message);
  }

  public void problem(String message) {
    add(Level.PROBLEM, message);
  }

  public void problem(ErrorCode code, String message) {
    found.add(new Finding(Level.PROBLEM, code, message));
  }

  public void add(Level level, String message) {
    found.add(new Finding(level, ErrorCode.CHECK_FAILED, message));
  }

  /** Runs the work, and records a {@link TidemarkException} from it as a problem. */
  public void attempt(Runnable work) {
    attemptFor(
        () -> {
          work.run();
          return true;
        });
  }

  /** The same for work with a result, which is empty after such a fault. */
  public <T> Optional<T> attemptFor(Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (TidemarkException e) {
      problem(e.code(), e.detail());
      return Optional.empty();
    }
  }

  public void addAll(Findings others) {
    found.addAll(others.found);
  }

  public List<Finding> all() {
    return List.copyOf(found);
  }

  public List<Finding> of(Level level) {
    return found.stream().filter(finding -> finding.level() == level).toList();
  }

  public boolean hasProblems() {
    return !of(Level.PROBLEM).isEmpty();
  }

  /**
   * Throws one exception that lists all problems. Its code is the first that is more specific than
   * CHECK_FAILED.
   */
  public void throwIfProblems() {
    List<Finding> problems =
        of(Level.PROBLEM).stream()
            .sorted(Comparator.comparing(each -> each.code() == ErrorCode.CHECK_FAILED))
            .toList();
    if (!problems.isEmpty()) {
      throw new TidemarkException(
          problems.get(0).code(), problems.stream().map(Finding::message).collect(joining("\n")));
    }
  }
}
