package io.tidemark.warehouse.publish;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Caches the tables of the latest run. {@code init} ends any run whose facts it redefines, so
 * within a run they are read again only after a close, a drop or a change of settings.
 */
final class RunTables {
  private final FeedConfig config;
  private HiddenState hidden;
  private long run;
  private List<StoredFact> facts = List.of();
  private @Nullable Map<Integer, StagingTable> staging;
  private @Nullable FactAppender appender;

  RunTables(FeedConfig config) {
    this.config = config;
    this.hidden = new HiddenState(config.tuning());
  }

  HiddenState hidden() {
    return hidden;
  }

  Map<Integer, StagingTable> staging(Sql sql, long ofRun) throws SQLException {
    if (staging == null || run != ofRun) {
      Definitions definitions = new Definitions(sql, config.name());
      facts = definitions.facts();
      staging = definitions.stagingTables();
      run = ofRun;
    }
    return staging;
  }

  /** The first fact that uses a table from {@link #staging}. Empty for the archive's table. */
  Optional<StoredFact> factOf(StagingTable table) {
    return facts.stream().filter(fact -> fact.stagingTables().contains(table)).findFirst();
  }

  /** The name that an error about a staging table starts with. */
  String ownerOf(StagingTable table) {
    return factOf(table).map(fact -> fact.table().toString()).orElse(Attempt.ARCHIVE);
  }

  FactAppender appender(Sql sql, long ofRun, Attempt attempt) throws SQLException {
    if (appender == null || !appender.isCurrent(sql, ofRun)) {
      if (appender != null && appender.run() != ofRun) {
        // The hidden tables that the last run has noted may have been dropped since.
        hidden = new HiddenState(config.tuning());
      }
      appender = FactAppender.read(sql, config, ofRun, hidden, attempt);
    }
    return appender;
  }
}
