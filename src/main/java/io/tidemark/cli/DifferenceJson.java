package io.tidemark.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tidemark.config.FeedConfig;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Values;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;
import io.tidemark.verify.AnswerOutcome;
import io.tidemark.verify.ClosedOutcome;
import io.tidemark.verify.Difference;
import io.tidemark.verify.FactOutcome;
import io.tidemark.verify.HiddenOutcome;
import io.tidemark.verify.VerifyReport;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Streams every difference as one JSON document. A run that fails leaves it unfinished. */
final class DifferenceJson implements VerifyReport {
  private final JsonGenerator json;
  private final FeedConfig config;
  private final List<TableName> skipped = new ArrayList<>();
  private List<Field> dimensions = List.of();
  private List<Field> measures = List.of();
  private List<Field> shown = List.of();

  private interface Writing {
    void run() throws IOException;
  }

  DifferenceJson(PrintWriter out, FeedConfig config) throws IOException {
    this.json =
        JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build().createGenerator(out);
    this.config = config;
  }

  @Override
  public void begin(Mark mark) {
    write(
        () -> {
          json.writeStartObject();
          json.writeStringField("pipeline", config.pipeline());
          for (Map.Entry<String, String> tag : config.tags().entrySet()) {
            json.writeStringField(tag.getKey(), tag.getValue());
          }
          json.writeStringField("mark", mark.lsn().toString());
          json.writeStringField("markTime", Values.text(mark.time()));
          json.writeArrayFieldStart("facts");
        });
  }

  @Override
  public void beginFact(FactDefinition fact) {
    dimensions = fact.dimensions();
    measures = fact.measures();
    shown = fact.shownColumns();
    write(
        () -> {
          json.writeStartObject();
          json.writeStringField("table", fact.table().toString());
          json.writeArrayFieldStart("differences");
        });
  }

  @Override
  public void difference(Difference difference) {
    write(
        () -> {
          json.writeStartObject();
          writeValues("key", dimensions, difference.key().values());
          writeValues("source", measures, difference.source());
          writeValues("facts", measures, difference.facts());
          json.writeEndObject();
        });
  }

  @Override
  public void endFact(FactOutcome outcome) {
    List<HiddenOutcome> hidden = outcome.hidden();
    write(
        () -> {
          json.writeEndArray();
          writeCounts(outcome.counts());
          if (outcome.bySums()) {
            json.writeBooleanField("bySums", true);
          }
          ClosedOutcome closed = outcome.closed();
          if (closed != null) {
            json.writeObjectFieldStart("closed");
            json.writeStringField("dimension", closed.closing().dimensions());
            json.writeStringField("before", closed.closing().values());
            json.writeBooleanField("intact", closed.intact());
            json.writeNumberField("keysChangedUnseen", closed.unseen());
            json.writeNumberField("keysWithUnsettledCorrections", closed.unsettled());
            json.writeBooleanField("settled", closed.isSettled());
            json.writeEndObject();
          }
          if (outcome.totalsDiffering() != null) {
            json.writeNumberField("totalsKeysDiffering", outcome.totalsDiffering());
          }
          if (outcome.historyDiffering() != null) {
            json.writeNumberField("historyRowsDiffering", outcome.historyDiffering());
          }
          AnswerOutcome answer = outcome.answer();
          if (answer != null) {
            write(answer);
          }
          if (!hidden.isEmpty()) {
            json.writeArrayFieldStart("hiddenTables");
            for (HiddenOutcome table : hidden) {
              json.writeStartObject();
              json.writeStringField("table", table.name());
              json.writeStringField(
                  "source", table.source() == null ? null : table.source().toString());
              writeCounts(table.counts());
              json.writeEndObject();
            }
            json.writeEndArray();
          }
          json.writeEndObject();
        });
  }

  private void write(AnswerOutcome answer) throws IOException {
    json.writeObjectFieldStart("query");
    json.writeNumberField("rowsCompared", answer.counts().compared());
    json.writeNumberField("rowsDiffering", answer.counts().differing());
    json.writeStringField("failure", answer.failure());
    json.writeBooleanField("tied", answer.tied());
    json.writeArrayFieldStart("firstDifferences");
    for (AnswerOutcome.Stray stray : answer.strays()) {
      json.writeStartObject();
      writeValues(stray.inQuery() ? "onlyInQuery" : "onlyInView", shown, stray.values());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private void writeCounts(Difference.Counts counts) throws IOException {
    json.writeNumberField("keysCompared", counts.compared());
    json.writeNumberField("keysDiffering", counts.differing());
  }

  @Override
  public void skipped(TableName fact, String dimension) {
    skipped.add(fact);
  }

  @Override
  public void end(boolean matches) {
    write(
        () -> {
          json.writeEndArray();
          json.writeArrayFieldStart("skipped");
          for (TableName fact : skipped) {
            json.writeString(fact.toString());
          }
          json.writeEndArray();
          json.writeBooleanField("matches", matches);
          json.writeEndObject();
          json.writeRaw(System.lineSeparator());
          json.flush();
        });
  }

  private void writeValues(String name, List<Field> fields, List<? extends @Nullable Object> values)
      throws IOException {
    json.writeObjectFieldStart(name);
    for (int i = 0; i < fields.size(); i++) {
      Object value = values.get(i);
      json.writeFieldName(fields.get(i).name());
      if (value == null) {
        json.writeNull();
      } else if (value instanceof Boolean flag) {
        json.writeBoolean(flag);
      } else if (value instanceof Number) {
        json.writeNumber(Values.text(value));
      } else {
        json.writeString(Values.text(value));
      }
    }
    json.writeEndObject();
  }

  private static void write(Writing writing) {
    try {
      writing.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
