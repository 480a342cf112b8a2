package io.tidemark.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.jdbc.OwnSockets;
import io.tidemark.model.ErrorCode;
import io.tidemark.testing.Job;
import io.tidemark.testing.LogLines;
import io.tidemark.testing.Regions;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.net.Socket;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job with {@code sources}, whose first run of each of them fails. */
class FailedFirstRunsTest {
  /** By source, for its next connections. */
  private static final Map<String, Queue<Throwable>> FAULTS = new ConcurrentHashMap<>();

  /** It outlasts the five attempts that every statement gets. */
  private static final List<Throwable> OUTAGE =
      Collections.nCopies(5, new IOException("No network"));

  @RegisterExtension final LogLines log = new LogLines();
  @RegisterExtension final TestPipeline pipeline = TestPipeline.create().define(Regions.FACTS);
  @RegisterExtension final Regions regions = new Regions(() -> pipeline).add("north", "south");

  @AfterEach
  void everyFaultHasStruck() {
    assertThat(FAULTS.values()).allMatch(Queue::isEmpty);
  }

  @Test
  void aSecondJobStillEndsAndOneThatTakesOverStillDoes() {
    pipeline.tune("retry-for", "0s").tune("writer-timeout", "2s").init().start();
    regions.awaitPublished("north", "south");

    fail(OUTAGE, "north", "south");
    try (Job second = pipeline.startAnother(false)) {
      assertThat(second.awaitFailure().code()).isEqualTo(ErrorCode.WRITER_ACTIVE);
    }
    assertThat(log.startingWith("WARN The source restarts")).hasSize(2);

    fail(OUTAGE, "north", "south");
    try (Job second = pipeline.startAnother(true)) {
      assertThat(pipeline.awaitFailure().code()).isEqualTo(ErrorCode.WRITER_DISPLACED);
      regions.change("north", "south");
      assertThat(second.hasEnded()).isFalse();
    }
  }

  @Test
  void anErrorOfTheJvmEndsTheJob() {
    pipeline.onFlink().init();
    fail(List.of(new NoClassDefFoundError("a/Library")), "north");

    try (Job job = pipeline.startAnother(false)) {
      pipeline.eventually(() -> assertThat(job.hasEnded()).isTrue());
      assertThatThrownBy(job::await).hasMessageContaining("NoClassDefFoundError: a/Library");
    }
  }

  private void fail(List<Throwable> faults, String... sources) {
    for (String source : sources) {
      FAULTS.put(source, new ConcurrentLinkedQueue<>(faults));
      regions.list(
          source,
          "%s&socketFactory=%s&socketFactoryArg=%s"
              .formatted(regions.db(source).url(), Sockets.class.getName(), source));
    }
  }

  /** The driver creates it by name. */
  public static final class Sockets extends OwnSockets {
    private final String source;

    public Sockets(String source) {
      super(source);
      this.source = source;
    }

    @Override
    public Socket createSocket() throws IOException {
      Throwable fault = FAULTS.get(source).poll();
      if (fault instanceof Error error) {
        throw error;
      } else if (fault instanceof IOException failure) {
        throw failure;
      }
      return new Socket();
    }
  }
}
