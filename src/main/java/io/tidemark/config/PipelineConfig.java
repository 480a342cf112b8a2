package io.tidemark.config;

import java.io.Serializable;
import java.util.List;

/**
 * A pipeline file, checked as far as it can be without a database. It travels in the job graph.
 *
 * @param feeds one for each source, in the file's order. They differ only in their source
 */
public record PipelineConfig(List<FeedConfig> feeds) implements Serializable {
  public PipelineConfig {
    if (feeds.isEmpty()) {
      throw new IllegalArgumentException("A pipeline needs a feed.");
    }
    feeds = List.copyOf(feeds);
  }

  /** As if the file listed no other source. */
  public static PipelineConfig ofOnly(FeedConfig feed) {
    return new PipelineConfig(List.of(feed.alone()));
  }

  /** The first feed. Use it for the settings that all feeds share, such as the facts. */
  public FeedConfig first() {
    return feeds.get(0);
  }

  public String name() {
    return first().pipeline();
  }

  /** Whether the file has {@code sources}, even with one entry, and not {@code source}. */
  public boolean hasSources() {
    return first().sourceName() != null;
  }

  public Tuning tuning() {
    return first().tuning();
  }
}
