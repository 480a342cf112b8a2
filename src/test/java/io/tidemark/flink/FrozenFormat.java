package io.tidemark.flink;

import io.tidemark.model.Batch;
import io.tidemark.model.Capture;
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
import io.tidemark.testing.Gate;
import io.tidemark.testing.Orders;
import io.tidemark.testing.Sales;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;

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

  private static final IncrementId ID = new IncrementId(0x1122334455667788L, 9);
  private static final Lsn LSN = Lsn.parse("0x8000002D00000588FFFE");

  /** A value with no field left at its default, and its codec. */
  record Sample<T>(String name, Codec<T> codec, T value) {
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
            new Mark(LSN.next(), "commit", OffsetDateTime.parse("2024-03-01T12:30:15.003+05:30")),
            List.of(new Capture(new TableName("staging", "Sales"), 11, "instance", 12, "created")),
            List.of(1, 2),
            6,
            5,
            List.of(7L));
    return List.of(
        new Sample<>("batch", Codecs.ITEM, batch),
        new Sample<>("increment", Codecs.ITEM, increment),
        new Sample<>("window", Codecs.NETTING, Netting.of(List.of(batch, increment))),
        new Sample<>("source", Codecs.SOURCE_STATE, new SourceState(LSN, ID, 13)),
        new Sample<>(
            "committable",
            Codecs.COMMITTABLE,
            new Committable(
                14,
                List.of(increment),
                List.of(new StagedRows(ID, 3, 1, 5, 0x8000000000000002L, true)))));
  }
}
