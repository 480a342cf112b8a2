package io.tidemark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.tidemark.config.Tuning;
import io.tidemark.model.TransientFault;
import io.tidemark.testing.StatementName;
import io.tidemark.testing.TestPipeline;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A call that a server leaves waiting in its socket. */
enum Blocked {
  IN_A_READ("implRead", 1),
  /** It sends more than the buffers of both sockets hold. */
  IN_A_WRITE("implWrite", 32 << 20);

  static final StatementName NAME = StatementName.STAGE_ROWS;
  static final String STATEMENT = NAME.comment() + " UPDATE blocked";

  /** No timeout ends a call within a test's patience. */
  static final Tuning PATIENT = withQueryTimeout(Duration.ofHours(1));

  static final Tuning HASTY = withQueryTimeout(Duration.ofSeconds(2));

  private final String socketMethod;
  private final int bytes;

  Blocked(String socketMethod, int bytes) {
    this.socketMethod = socketMethod;
    this.bytes = bytes;
  }

  private static Tuning withQueryTimeout(Duration timeout) {
    Tuning usual = Tuning.DEFAULTS;
    return new Tuning(
        Tuning.Publish.AT_CHECKPOINT,
        usual.pollInterval(),
        usual.sliceRows(),
        usual.incrementRows(),
        usual.sumInSource(),
        usual.recompute(),
        usual.readers(),
        timeout,
        usual.scanTimeout(),
        usual.lockTimeout(),
        usual.retryFor(),
        usual.writerTimeout(),
        usual.loadsAtOnce(),
        usual.warehouseConnections());
  }

  private void call(Database database) {
    database.run(sql -> sql.update(STATEMENT + " SET b = ?", (Object) new byte[bytes]));
  }

  /** Closes the database once the server has stopped and the call waits for it. */
  void assertEndsOnClose(Database database, BooleanSupplier serverHasStopped) {
    FutureTask<CancellationException> call =
        new FutureTask<>(() -> assertThrows(CancellationException.class, () -> call(database)));
    Thread caller = new Thread(call);
    caller.setDaemon(true);
    caller.start();
    await()
        .atMost(TestPipeline.PATIENCE)
        .until(() -> call.isDone() || (serverHasStopped.getAsBoolean() && isInSocket(caller)));

    assertTimeoutPreemptively(TestPipeline.PATIENCE, database::close);

    assertThat(call).succeedsWithin(TestPipeline.PATIENCE);
  }

  private boolean isInSocket(Thread thread) {
    return Stream.of(thread.getStackTrace())
        .anyMatch(frame -> frame.getMethodName().equals(socketMethod));
  }

  /** On a busy machine, the hasty timeout can also cut a login short. */
  static void logIn(Database database) {
    await()
        .atMost(TestPipeline.PATIENCE)
        .pollDelay(Duration.ZERO)
        .ignoreException(TransientFault.class)
        .until(() -> database.call(sql -> true));
  }

  void assertTimesOut(Database database) {
    logIn(database);
    TransientFault fault =
        assertTimeoutPreemptively(
            TestPipeline.PATIENCE, () -> assertThrows(TransientFault.class, () -> call(database)));

    assertThat(fault.isTimeout()).as(fault.getMessage()).isTrue();
  }
}
