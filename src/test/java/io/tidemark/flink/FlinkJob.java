package io.tidemark.flink;

import io.tidemark.model.Pause;
import io.tidemark.testing.Job;
import java.time.Duration;

/** A test's job on a real Flink. {@link Jobs} does more to it. */
public record FlinkJob(LocalJob local, Jobs jobs) implements Job {
  /** Flink goes on by itself. */
  @Override
  public void step() {
    Pause.of(Duration.ofMillis(50));
  }

  @Override
  public boolean hasEnded() {
    return local.hasEnded();
  }

  @Override
  public void await() {
    local.await();
  }

  @Override
  public void failTasks() {
    jobs.failTasks();
  }

  @Override
  public int restarts() {
    return jobs.restarts();
  }

  @Override
  public void close() {
    local.close();
  }
}
