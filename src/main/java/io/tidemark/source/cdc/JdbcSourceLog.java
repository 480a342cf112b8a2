package io.tidemark.source.cdc;

import io.tidemark.jdbc.Database;
import io.tidemark.model.Commit;
import io.tidemark.model.Lsn;
import io.tidemark.protocol.InstanceRow;
import io.tidemark.protocol.SourceLog;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** The protocol's view of the log, over one connection. */
public class JdbcSourceLog implements SourceLog {
  protected final Database database;

  public JdbcSourceLog(Database database) {
    this.database = database;
  }

  @Override
  public Lsn capturedMax() {
    return database.call(sql -> new CommitLog(sql).capturedMax());
  }

  @Override
  public Optional<Commit> atOrBefore(Lsn lsn) {
    return database.call(sql -> new CommitLog(sql).atOrBefore(lsn));
  }

  @Override
  public Optional<Commit> after(Lsn from, int count, Lsn max) {
    return database.call(sql -> new CommitLog(sql).after(from, count, max));
  }

  @Override
  public Optional<Commit> lastBy(LocalDateTime time, Lsn max) {
    return database.call(sql -> new CommitLog(sql).lastBy(time, max));
  }

  @Override
  public Optional<Commit> beforeLeaving(
      Lsn from, Lsn to, LocalDateTime earliest, LocalDateTime latest) {
    return database.call(sql -> new CommitLog(sql).beforeLeaving(from, to, earliest, latest));
  }

  @Override
  public Optional<ZoneOffset> offsetAt(Instant moment) {
    return database.call(sql -> SourceDialect.of(sql.dialect()).offsetAt(sql, moment));
  }

  @Override
  public int count(Lsn from, Lsn max, int limit) {
    return database.call(sql -> new CommitLog(sql).count(from, max, limit));
  }

  @Override
  public OffsetDateTime now() {
    return database.call(sql -> new CommitLog(sql).now());
  }

  @Override
  public List<InstanceRow> instances() {
    return database.call(sql -> new Catalog(sql).enabledInstances());
  }

  @Override
  public boolean isReadOnly() {
    return database.call(sql -> SourceDialect.of(sql.dialect()).isReadOnly(sql));
  }
}
