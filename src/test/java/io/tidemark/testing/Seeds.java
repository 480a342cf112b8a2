package io.tidemark.testing;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/**
 * The one seed of all random tests. It is fixed unless {@code -Dtidemark.seed=N} gives another.
 *
 * <p>JUnit loads this class as an extension of every test, so that each failure says its seed.
 */
public final class Seeds implements TestExecutionExceptionHandler {
  private static final long SEED = Long.parseLong(System.getProperty("tidemark.seed", "1"));

  public static long seed() {
    return SEED;
  }

  @Override
  public void handleTestExecutionException(ExtensionContext test, Throwable failure)
      throws Throwable {
    if (!(failure instanceof TestAbortedException)) {
      System.err.printf(
          "%s#%s failed with -Dtidemark.seed=%s%n",
          test.getRequiredTestClass().getSimpleName(),
          test.getRequiredTestMethod().getName(),
          SEED);
    }
    throw failure;
  }
}
