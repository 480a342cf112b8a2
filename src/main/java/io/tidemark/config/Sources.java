package io.tidemark.config;

import java.util.List;

/** How the warehouse names the databases of a file with {@code sources}. */
public final class Sources {
  /** The column that names the source from which a fact's row came. */
  public static final String COLUMN = "Source";

  public static final int LONGEST_NAME = 40;

  private Sources() {}

  /**
   * The extra columns of a fact's tables and views: {@link #COLUMN} if the file has {@code
   * sources}, and otherwise none.
   */
  public static List<String> columns(boolean bySource) {
    return bySource ? List.of(COLUMN) : List.of();
  }

  /** The pipeline's part of the {@linkplain FeedConfig#name name} of one of its sources' feeds. */
  public static String pipelineOf(String feed) {
    return feed.substring(0, feed.lastIndexOf('/'));
  }
}
