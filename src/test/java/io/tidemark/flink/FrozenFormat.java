package io.tidemark.flink;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Values;
import io.tidemark.model.Batch;
import io.tidemark.model.Capture;
import io.tidemark.model.Commit;
import io.tidemark.model.Increment;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Key;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.PackedRows;
import io.tidemark.model.Row;
import io.tidemark.model.StagedRows;
import io.tidemark.model.TableName;
import io.tidemark.protocol.Committable;
import io.tidemark.protocol.Netting;
import io.tidemark.protocol.SourceState;
import io.tidemark.source.cdc.CommitLog;
import io.tidemark.testing.Db;
import io.tidemark.testing.Gate;
import io.tidemark.testing.Orders;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.core.memory.DataOutputSerializer;

/** What the files under {@code formats/} hold: shared by their generator and their test. */
final class FrozenFormat {
  static final Path ROOT = Path.of("src/test/resources/formats");
  static final String SAVEPOINT = "savepoint";
  static final String WAREHOUSE = "warehouse.sql";
  static final String CODECS = "codecs.properties";

  static final String FACTS = Sales.FACT + Gate.LAST_FACT;

  /** In the dump's facts. */
  static final String PUBLISHED = Sales.insert(1, 1, 1001, 2, "199.98");

  /** Staged in the dump, and a committable in the savepoint. */
  static final String STAGED =
      "UPDATE %s SET Revenue = 179.98; %s".formatted(Sales.TABLE, Sales.insert(2, 2, 1002, 1, "5"));

  /** In a window of the savepoint, under an increment that was never closed. */
  static final String OPEN = Sales.insert(3, 3, 1003, 7, "70.0007") + "; " + Gate.at(3);

  /** The folder of a second savepoint and dump, of a pipeline with a join and an archive. */
  static final String JOINED = "joined/";

  static final String JOINED_FACTS = Orders.FACT + "archive: {tables: [sales.Orders, sales.Lines]}";

  /** In the dump's load. Order 3 is cancelled, and line 5 has no order. */
  static final String JOINED_LOADED =
      """
      INSERT INTO sales.Orders VALUES
        (1, 11, '2024-03-01 10:00', 1), (2, 12, '2024-03-02 11:00', 1), (3, 13, '2024-03-03 12:00', 6);
      INSERT INTO sales.Lines VALUES
        (1, 1, 101, 2, 199.98), (2, 1, 102, 1, 5), (3, 2, 101, 3, 30.0003), (4, 3, 103, 4, 40), (5, 4, 104, 5, 50)\
      """;

  /** In the dump's facts, hidden tables and archive, as an increment. */
  static final String JOINED_PUBLISHED =
      "UPDATE sales.Lines SET Revenue = 179.98 WHERE LineID = 1;"
          + " UPDATE sales.Orders SET SalesPersonID = NULL WHERE OrderID = 1";

  /** Staged in the dump, and a committable in the savepoint. */
  static final String JOINED_STAGED =
      "UPDATE sales.Orders SET SalesPersonID = 22 WHERE OrderID = 2;"
          + " INSERT INTO sales.Lines VALUES (6, 2, 102, 6, 60);"
          + " DELETE FROM sales.Lines WHERE LineID = 2";

  /**
   * The folder of a third, from format 2 on: two sources, a query, a table of totals and a close.
   */
  static final String SOURCES = "sources/";

  /** In the dump, after the close of 2022 in {@code fact.Daily}. */
  static final String SOURCES_SET_ASIDE =
      "UPDATE sales.Lines SET Revenue = 1 WHERE LineID IN (1, 20)";

  private static final IncrementId ID = new IncrementId(0x1122334455667788L, 9);
  private static final Lsn LSN = Lsn.parse("0x8000002D00000588FFFE");

  /** A value with no field left at its default, and its codec. */
  record Sample<T>(String name, int since, Codec<T> codec, T value) {
    Sample(String name, Codec<T> codec, T value) {
      this(name, 1, codec, value);
    }

    byte[] bytes() throws IOException {
      return new VersionedSerializer<>(codec).serialize(value);
    }

    /** Reads stored bytes, and writes what was read in today's format. */
    byte[] reread(int version, byte[] stored) throws IOException {
      return new Sample<>(
              name, codec, new VersionedSerializer<>(codec).deserialize(version, stored))
          .bytes();
    }
  }

  private FrozenFormat() {}

  /**
   * A test's source has the same rows as the generator's had, but other LSNs and object ids. A
   * resync would bridge that too, but would repair the hidden tables and so prove nothing about
   * them.
   */
  static void moveMarkTo(Db source, FeedConfig config, TestPipeline pipeline) {
    String feed = "'" + config.name() + "'";
    String frozenMark =
        pipeline.warehouse.value("SELECT MarkLSN FROM tidemark.Pipeline WHERE Name = " + feed);
    while (pipeline.awaitCaptured(source).compareTo(frozenMark) <= 0) {
      source.execute("SELECT pg_switch_wal()");
    }
    try (Database opened = new Database(config.source(), config.tuning())) {
      String max = source.value("SELECT sys.fn_cdc_get_max_lsn()");
      Commit commit =
          opened.call(sql -> new CommitLog(sql).atOrBefore(Lsn.parse(max))).orElseThrow();
      pipeline.warehouse.execute(
          "UPDATE tidemark.Pipeline SET MarkLSN = '%s', MarkCommit = '%s' WHERE Name = %s"
              .formatted(max, commit.identity(), feed),
          "UPDATE util.HWM SET maxLSN = '%s' WHERE captureInstance LIKE '%s%%'"
              .formatted(max, Objects.requireNonNullElse(config.sourceName(), "")));
    }
    for (String instance :
        source.rows(
            "SELECT source_object_id, object_id, create_date, capture_instance FROM"
                + " cdc.change_tables")) {
      String[] fields = instance.split("\\|", -1);
      String created = Values.text(LocalDateTime.parse(fields[2].replace(' ', 'T')));
      pipeline.warehouse.execute(
          "UPDATE tidemark.Capture SET SourceObjectID = %s, ObjectID = %s, CreateDate = '%s' WHERE CaptureInstance = '%s' AND Pipeline = %s"
              .formatted(fields[0], fields[1], created, fields[3], feed));
    }
  }

  /** What {@link #OPEN} leaves in the savepoint. */
  static byte[] openRow() throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(64);
    Key key = Key.of(List.of(3L, 1003L, LocalDate.parse("2024-03-01")));
    PackedRows.of(List.of(new Row(key, new BigDecimal("7"), new BigDecimal("70.0007")))).write(out);
    return out.getCopyOfBuffer();
  }

  static List<Sample<?>> samples() {
    Row row =
        new Row(
            Key.of(Arrays.asList(7L, null, "Größe")),
            new BigDecimal("-20.0000"),
            new BigDecimal("12345678901234567890123456789012.345678"));
    Batch batch = new Batch(ID, 3, row.key().shard(), PackedRows.of(List.of(row)), 5);
    Increment increment =
        new Increment(
            ID,
            new IncrementId(4, 8),
            LSN,
            null,
            new Mark(LSN.next(), "commit", OffsetDateTime.parse("2024-03-01T12:30:15.003+05:30")),
            List.of(new Capture(new TableName("staging", "Sales"), 11, "instance", 12, "created")),
            List.of(1, 2),
            6,
            5,
            List.of(7L));
    return List.of(
        new Sample<>("batch", Codecs.ITEM, batch),
        new Sample<>("increment", Codecs.ITEM, increment),
        new Sample<>(
            "incrementWithSpan",
            3,
            Codecs.ITEM,
            new Increment(
                ID,
                ID,
                LSN,
                increment.to().time().minusMinutes(1),
                increment.to(),
                List.of(),
                List.of(),
                0,
                5,
                List.of())),
        new Sample<>("window", Codecs.NETTING, Netting.of(List.of(batch, increment))),
        new Sample<>("source", Codecs.SOURCE_STATE, new SourceState(LSN, ID, 13)),
        new Sample<>(
            "oneOfSources",
            2,
            Codecs.NAMED_SOURCE_STATE,
            Map.entry("sales/north", new SourceState(LSN, ID, 13))),
        new Sample<>(
            "committable",
            Codecs.COMMITTABLE,
            new Committable(
                14,
                List.of(increment),
                List.of(new StagedRows(ID, 3, 1, 5, 0x8000000000000002L, true)))));
  }
}
