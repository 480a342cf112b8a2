package io.tidemark.run;

import io.tidemark.config.FeedConfig;
import java.util.concurrent.ThreadFactory;
import org.slf4j.MDC;

/** Makes the threads that work for one source. With several, their log lines name it. */
public record SourceThreads(FeedConfig config) implements ThreadFactory {
  @Override
  public Thread newThread(Runnable work) {
    Runnable named =
        () -> {
          if (config.sourceName() != null) {
            MDC.put("source", config.sourceName());
          }
          work.run();
        };
    Thread thread = new Thread(named, "tidemark-" + config.name());
    thread.setDaemon(true);
    return thread;
  }
}
