package io.tidemark.warehouse.publish;

import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.dialect.StagingTable;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The tables of the latest run. {@code init} ends any run whose facts it redefines, so they are
 * read again only after a close, a drop or a change of settings.
 */
final class RunTables {
  private final PipelineConfig config;
  private long run;
  private @Nullable Map<Integer, StagingTable> staging;
  private @Nullable FactAppender appender;

  RunTables(PipelineConfig config) {
    this.config = config;
  }

  Map<Integer, StagingTable> staging(Sql sql, long ofRun) throws SQLException {
    if (staging == null || run != ofRun) {
      staging = new Definitions(sql, config.name()).stagingTables();
      run = ofRun;
    }
    return staging;
  }

  FactAppender appender(Sql sql, long ofRun) throws SQLException {
    if (appender == null || !appender.isCurrent(sql, ofRun)) {
      appender = FactAppender.read(sql, config, ofRun);
    }
    return appender;
  }
}
