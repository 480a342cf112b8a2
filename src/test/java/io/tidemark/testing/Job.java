package io.tidemark.testing;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tidemark.model.TidemarkException;
import java.time.Duration;
import org.awaitility.Awaitility;

/** A pipeline's running job, on the harness or on Flink. */
public interface Job extends AutoCloseable {
  /** Lets the job go on a little. A test calls it between two looks at the databases. */
  void step();

  boolean hasEnded();

  /** Waits for the job to end, and throws what ended it unless it was stopped. */
  void await();

  /** Fails the job as a lost machine would, and returns once it has been started again. */
  void failTasks();

  /** How often the whole job has been started again. */
  int restarts();

  @Override
  void close();

  /** Waits for the job to end by itself, and returns why it did. */
  default TidemarkException awaitFailure() {
    Awaitility.await("the job to end")
        .atMost(TestPipeline.PATIENCE)
        .pollInterval(Duration.ofMillis(1))
        .pollInSameThread()
        .until(
            () -> {
              step();
              return hasEnded();
            });
    return assertThrows(TidemarkException.class, this::await);
  }
}
