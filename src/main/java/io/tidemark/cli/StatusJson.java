package io.tidemark.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.config.FeedConfig;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Writer;
import io.tidemark.source.cdc.SourceSample;
import io.tidemark.status.Lags;
import io.tidemark.status.PipelineStatus;
import io.tidemark.status.PipelineStatus.InSource;
import io.tidemark.status.PipelineStatus.InWarehouse;
import io.tidemark.status.SchemaReport;
import io.tidemark.status.UpkeepStatus;
import io.tidemark.warehouse.control.Failures;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.Resyncs;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.WriterReports.Fault;
import io.tidemark.warehouse.control.WriterReports.Rebuilding;
import io.tidemark.warehouse.control.WriterReports.Report;
import io.tidemark.warehouse.history.SetAside;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code status --json}. Scripts rely on the names. Each is always there, null when unknown. */
final class StatusJson {
  /** Finds the job's id in the writer's description, the only place where the warehouse has it. */
  private static final Pattern FLINK_JOB_ID = Pattern.compile("\\b[0-9a-f]{32}\\b");

  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  private StatusJson() {}

  static JsonNode of(PipelineStatus status, FeedConfig config) {
    Lags lags = status.health().lags();
    Optional<InWarehouse> stored = Optional.ofNullable(status.warehouse());
    Optional<PipelineState> state = stored.map(InWarehouse::state);
    Optional<Mark> mark = state.map(each -> each.row().mark());
    Optional<InSource> source = Optional.ofNullable(status.source());
    Optional<SchemaReport> schema = Optional.ofNullable(status.schema());
    StatusJson json = new StatusJson().put("pipeline", config.pipeline());
    config.tags().forEach(json::put);
    json.put("verdict", status.health().verdict().label())
        .put("reason", status.health().reason())
        .put("lagSeconds", lags.total())
        .put("captureLagSeconds", lags.capture())
        .put("jobLagSeconds", lags.job())
        .put("backlogRows", source.map(InSource::backlog))
        .put("secondsUntilCleanup", lags.untilCleanup())
        .put("mark", mark.map(Mark::lsn))
        .put("markTime", mark.map(each -> each.time().toInstant()))
        .put("publishedAt", stored.map(InWarehouse::lastPublish))
        .put("publishes", state.map(each -> each.row().publishes()))
        .put("capture", source.map(each -> capture(each.sample())))
        .put("writer", stored.flatMap(StatusJson::writer))
        .put("progress", stored.map(InWarehouse::rebuilding).map(StatusJson::progress))
        .put(
            "pendingResyncs",
            state.map(each -> each.resyncs().stream().map(StatusJson::resync).toList()))
        .put("lastFailure", stored.map(InWarehouse::lastFailure).map(StatusJson::failure))
        .put(
            "facts",
            state.map(each -> each.facts().stream().map(fact -> fact(fact, status)).toList()))
        .put("upkeep", stored.map(InWarehouse::upkeep).map(StatusJson::upkeep))
        .put("tables", schema.map(each -> each.tables().stream().map(StatusJson::table).toList()))
        .put("problem", schema.map(SchemaReport::problem).map(StatusJson::error))
        .put("errors", status.errors().stream().map(StatusJson::error).toList());
    return new ObjectMapper().valueToTree(plain(json));
  }

  private static StatusJson capture(SourceSample sample) {
    return new StatusJson()
        .put("state", sample.captureState())
        .put("maxLsn", sample.max().equals(Lsn.ZERO) ? null : sample.max())
        .put("scansVisible", sample.scans() != null)
        .put("retentionSeconds", sample.jobs().retention())
        .put("retentionAssumed", sample.jobs().retentionAssumed());
  }

  private static Optional<StatusJson> writer(InWarehouse stored) {
    Writer writer = stored.writer();
    if (writer == null) {
      return Optional.empty();
    }
    Matcher jobId = FLINK_JOB_ID.matcher(writer.description());
    Optional<Report> report = Optional.ofNullable(stored.report());
    return Optional.of(
        new StatusJson()
            .put("id", writer.id())
            .put("description", writer.description())
            .put("jobId", jobId.find() ? jobId.group() : null)
            .put("state", writer.state())
            .put("alive", stored.alive())
            .put("since", writer.since())
            .put("heartbeat", writer.heartbeat())
            .put("retries", report.map(Report::retries))
            .put("lastFault", report.map(Report::lastFault).map(StatusJson::fault)));
  }

  private static StatusJson fault(Fault fault) {
    return new StatusJson().put("message", fault.message()).put("time", fault.time());
  }

  private static StatusJson progress(Rebuilding rebuilding) {
    return new StatusJson()
        .put("step", rebuilding.step())
        .put("rowsDone", rebuilding.rowsDone())
        .put("rowsTotal", rebuilding.rowsTotal())
        .put("secondsLeft", rebuilding.timeLeft());
  }

  private static StatusJson resync(Resyncs.Request request) {
    return new StatusJson().put("id", request.id()).put("reason", request.reason());
  }

  private static StatusJson failure(Failures.Failure failure) {
    return new StatusJson()
        .put("code", failure.code())
        .put("message", failure.message())
        .put("time", failure.time());
  }

  private static StatusJson fact(StoredFact fact, PipelineStatus status) {
    Optional<SetAside> aside = Optional.ofNullable(status.setAside().get(fact.table()));
    return new StatusJson()
        .put("table", fact.table())
        .put("state", fact.state())
        .put("standsStill", fact.standing().awaitsRebuild())
        .put(
            "closed",
            Optional.ofNullable(fact.closing())
                .map(
                    closing ->
                        new StatusJson()
                            .put("dimension", closing.dimensions())
                            .put("before", closing.values())
                            .put("doubtedAtAuditId", closing.doubtedAt().stream().findFirst())
                            .put("name", closing.name())
                            .put("setAsideRows", fact.setAsideRows())
                            .put("setAsideKeys", aside.map(SetAside::keys))
                            .put("setAside", aside.map(StatusJson::sums))));
  }

  /** As text, since a reader of JSON may round a number. */
  private static StatusJson sums(SetAside aside) {
    StatusJson sums = new StatusJson();
    aside.sums().forEach((measure, sum) -> sums.put(measure, sum.toPlainString()));
    return sums;
  }

  private static StatusJson upkeep(UpkeepStatus upkeep) {
    return new StatusJson()
        .put("verify", upkeep.verify())
        .put("verifiedAt", upkeep.verifiedAt())
        .put("driftKeys", upkeep.driftKeys())
        .put("driftedFacts", upkeep.driftedFacts())
        .put("nextVerifyAt", upkeep.next())
        .put("overdue", upkeep.overdue())
        .put("error", upkeep.error());
  }

  private static StatusJson table(SchemaReport.Table table) {
    return new StatusJson()
        .put("table", table.name())
        .put("instance", table.instance())
        .put("uncapturedColumns", table.uncaptured())
        .put("oldInstance", table.old());
  }

  private static StatusJson error(TidemarkException error) {
    return new StatusJson().put("code", error.code().name()).put("message", error.detail());
  }

  private StatusJson put(String name, @Nullable Object value) {
    fields.put(name, plain(value));
    return this;
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return plain(optional.orElse(null));
    } else if (value instanceof StatusJson object) {
      return object.fields;
    } else if (value instanceof List<?> list) {
      return list.stream().map(StatusJson::plain).toList();
    } else if (value instanceof Duration span) {
      return span.toMillis() / 1000.0;
    } else if (value instanceof Enum<?> constant) {
      return constant.name().toLowerCase(Locale.ROOT);
    } else if (value instanceof Instant || value instanceof Lsn || value instanceof TableName) {
      return value.toString();
    }
    return value;
  }
}
