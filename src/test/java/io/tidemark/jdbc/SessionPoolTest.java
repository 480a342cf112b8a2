package io.tidemark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.config.FeedConfig;
import io.tidemark.model.TidemarkException;
import io.tidemark.testing.TestPipeline;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SessionPoolTest {
  private static final String SESSION = "SELECT pg_backend_pid()";

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create().withNewSessions();

  private final FeedConfig config = pipeline.config();
  private final SessionPool pool = new SessionPool(4);
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void end() {
    threads.shutdownNow();
    pool.close();
  }

  @Test
  void manyUsersShareTheBoundedSessionsAndEachTransactionKeepsItsOwn() throws Exception {
    Set<Long> sessions = ConcurrentHashMap.newKeySet();
    Callable<Boolean> user =
        () -> {
          try (Database database = borrowing(false)) {
            for (int i = 0; i < 10; i++) {
              database.runTransaction(
                  sql -> {
                    sessions.add(sql.number(SESSION));
                    long transaction = sql.number("SELECT txid_current()");
                    long nested = database.call(inner -> inner.number("SELECT txid_current()"));
                    assertThat(nested).isEqualTo(transaction);
                  });
            }
          }
          return true;
        };

    for (Future<Boolean> each : threads.invokeAll(Collections.nCopies(20, user))) {
      each.get();
    }

    assertThat(sessions).hasSizeBetween(1, 3);
    pool.close();
    pipeline.eventually(() -> assertThat(sessionsOfProduct()).isZero());
  }

  @Test
  void longCallsLeaveRoomForAHeartbeatAndClosingOneFreesItsPlace() throws Exception {
    List<Database> slow = Stream.generate(() -> borrowing(false)).limit(3).toList();
    for (Database each : slow) {
      Future<?> unused = threads.submit(() -> each.run(sql -> sql.execute("SELECT pg_sleep(25)")));
    }
    pipeline.eventually(() -> assertThat(sessionsOfProduct()).isEqualTo(3));
    try (Database waiting = borrowing(false);
        Database heartbeat = borrowing(true)) {
      Future<Long> fourth = threads.submit(() -> waiting.call(sql -> sql.number("SELECT 4")));

      long beat = heartbeat.call(sql -> sql.number("SELECT 1"));
      assertThat(beat).isOne();
      assertThat(fourth).isNotDone();

      slow.get(0).close();
      assertThat(fourth.get()).isEqualTo(4);
    } finally {
      slow.forEach(Database::close);
    }
  }

  @Test
  void aSessionThatFailedIsNotLentAgainAndOneThatWasGivenBackOutlivesItsUser() {
    long first;
    try (Database user = borrowing(false)) {
      first = user.call(sql -> sql.number(SESSION));
    }
    try (Database user = borrowing(false)) {
      long second = user.call(sql -> sql.number(SESSION));
      assertThat(second).isEqualTo(first);

      assertThatThrownBy(() -> user.runTransaction(sql -> sql.number("SELECT 1 / 0")))
          .isInstanceOf(TidemarkException.class);

      long third = user.call(sql -> sql.number(SESSION));
      assertThat(third).isNotEqualTo(first);
    }
  }

  private Database borrowing(boolean urgent) {
    return new Database(config.warehouse(), config.tuning()).borrowingFrom(pool, urgent);
  }

  private long sessionsOfProduct() {
    return pipeline.warehouse.count(
        "pg_stat_activity WHERE datname = current_database() AND application_name = 'tidemark'");
  }
}
