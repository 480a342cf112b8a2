package io.tidemark.flink;

import io.tidemark.model.Batch;
import io.tidemark.model.Capture;
import io.tidemark.model.Increment;
import io.tidemark.model.IncrementId;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.PackedRows;
import io.tidemark.model.StagedRows;
import io.tidemark.model.StreamItem;
import io.tidemark.model.TableName;
import io.tidemark.protocol.Committable;
import io.tidemark.protocol.Netting;
import io.tidemark.protocol.SourceState;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The bytes of everything that Flink sends or stores. Savepoints depend on each line here. */
final class Codecs {
  static final Codec<StreamItem> ITEM = new Codec<>(Codecs::writeItem, Codecs::readItem);

  static final Codec<Netting> NETTING =
      new Codec<>(
          (netting, out) -> Codec.writeList(netting.contents(), out, Codecs::writeItem),
          in -> Netting.of(Codec.readList(in, Codecs::readItem)));

  static final Codec<SourceState> SOURCE_STATE =
      new Codec<>(
          (state, out) -> {
            writeLsn(state.mark(), out);
            writeId(state.last(), out);
            out.writeLong(state.slice());
          },
          in -> new SourceState(readLsn(in), readId(in), in.readLong()));

  static final Codec<Map.Entry<String, SourceState>> NAMED_SOURCE_STATE =
      new Codec<>(
          (state, out) -> {
            out.writeUTF(state.getKey());
            SOURCE_STATE.write(state.getValue(), out);
          },
          in -> Map.entry(in.readUTF(), SOURCE_STATE.read(in)));

  static final Codec<Committable> COMMITTABLE =
      new Codec<>(
          (committable, out) -> {
            out.writeLong(committable.checkpoint());
            Codec.writeList(committable.increments(), out, Codecs::writeIncrement);
            Codec.writeList(committable.staged(), out, Codecs::writeStaged);
          },
          in ->
              new Committable(
                  in.readLong(),
                  Codec.readList(in, Codecs::readIncrement),
                  Codec.readList(in, Codecs::readStaged)));

  private static final byte BATCH = 1;
  private static final byte INCREMENT = 2;

  private Codecs() {}

  private static void writeItem(StreamItem item, DataOutput out) throws IOException {
    if (item instanceof Batch batch) {
      out.writeByte(BATCH);
      writeId(batch.increment(), out);
      out.writeInt(batch.staging());
      out.writeInt(batch.shard());
      batch.rows().write(out);
      out.writeLong(batch.rowsRead());
    } else {
      out.writeByte(INCREMENT);
      writeIncrement((Increment) item, out);
    }
  }

  private static StreamItem readItem(DataInput in) throws IOException {
    byte tag = in.readByte();
    return switch (tag) {
      case BATCH ->
          new Batch(readId(in), in.readInt(), in.readInt(), PackedRows.read(in), in.readLong());
      case INCREMENT -> readIncrement(in);
      default -> throw new IOException("Unknown kind of stream item: " + tag);
    };
  }

  private static void writeIncrement(Increment increment, DataOutput out) throws IOException {
    writeId(increment.id(), out);
    writeId(increment.follows(), out);
    writeLsn(increment.from(), out);
    writeLsn(increment.to().lsn(), out);
    out.writeUTF(increment.to().commit());
    out.writeUTF(
        (increment.since() == null ? "" : increment.since() + "/") + increment.to().time());
    Codec.writeList(increment.captures(), out, Codecs::writeCapture);
    Codec.writeList(increment.rebuiltFacts(), out, (fact, to) -> to.writeInt(fact));
    out.writeLong(increment.request());
    out.writeLong(increment.rowsRead());
    Codec.writeList(increment.abandoned(), out, (number, to) -> to.writeLong(number));
  }

  private static Increment readIncrement(DataInput in) throws IOException {
    IncrementId id = readId(in);
    IncrementId follows = readId(in);
    Lsn from = readLsn(in);
    Lsn to = readLsn(in);
    String commit = in.readUTF();
    // Either "since/time", or the mark's time alone. Format 1 always has only the latter.
    List<OffsetDateTime> times =
        Stream.of(in.readUTF().split("/")).map(OffsetDateTime::parse).toList();
    return new Increment(
        id,
        follows,
        from,
        times.size() == 1 ? null : times.get(0),
        new Mark(to, commit, times.get(times.size() - 1)),
        Codec.readList(in, Codecs::readCapture),
        Codec.readList(in, DataInput::readInt),
        in.readLong(),
        in.readLong(),
        Codec.readList(in, DataInput::readLong));
  }

  private static void writeCapture(Capture capture, DataOutput out) throws IOException {
    out.writeUTF(capture.table().schema());
    out.writeUTF(capture.table().name());
    out.writeInt(capture.sourceObjectId());
    out.writeUTF(capture.instance());
    out.writeInt(capture.objectId());
    out.writeUTF(capture.created());
  }

  private static Capture readCapture(DataInput in) throws IOException {
    return new Capture(
        new TableName(in.readUTF(), in.readUTF()),
        in.readInt(),
        in.readUTF(),
        in.readInt(),
        in.readUTF());
  }

  private static void writeStaged(StagedRows staged, DataOutput out) throws IOException {
    writeId(staged.increment(), out);
    out.writeInt(staged.staging());
    out.writeLong(staged.rows());
    out.writeLong(staged.rowsRead());
    out.writeLong(staged.shards());
    out.writeBoolean(staged.onePerKey());
  }

  private static StagedRows readStaged(DataInput in) throws IOException {
    return new StagedRows(
        readId(in), in.readInt(), in.readLong(), in.readLong(), in.readLong(), in.readBoolean());
  }

  private static void writeId(IncrementId id, DataOutput out) throws IOException {
    out.writeLong(id.run());
    out.writeLong(id.number());
  }

  private static IncrementId readId(DataInput in) throws IOException {
    return new IncrementId(in.readLong(), in.readLong());
  }

  private static void writeLsn(Lsn lsn, DataOutput out) throws IOException {
    out.writeLong(lsn.high());
    out.writeShort(lsn.low());
  }

  private static Lsn readLsn(DataInput in) throws IOException {
    return new Lsn(in.readLong(), in.readUnsignedShort());
  }
}
