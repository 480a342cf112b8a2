package io.tidemark.flink;

import io.tidemark.model.Batch;
import io.tidemark.model.IncrementId;
import io.tidemark.model.PackedRows;
import io.tidemark.model.StreamItem;
import io.tidemark.protocol.Netting;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * A codec for records and window state. Each value starts with its format's version.
 *
 * <p>Savepoints store the snapshot classes by name: they must never be renamed or moved.
 */
public abstract class CodecSerializer<T> extends TypeSerializerSingleton<T> {
  private static final long serialVersionUID = 1L;

  private CodecSerializer() {}

  abstract Codec<T> codec();

  @Override
  public T copy(T from, T reuse) {
    return copy(from);
  }

  @Override
  public void copy(DataInputView source, DataOutputView target) throws IOException {
    serialize(deserialize(source), target);
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public void serialize(T value, DataOutputView out) throws IOException {
    out.writeByte(Codec.VERSION);
    codec().write(value, out);
  }

  @Override
  public T deserialize(DataInputView in) throws IOException {
    Codec.requireKnown(in.readByte());
    return codec().read(in);
  }

  @Override
  public T deserialize(T reuse, DataInputView in) throws IOException {
    return deserialize(in);
  }

  static final class OfItems extends CodecSerializer<StreamItem> {
    private static final long serialVersionUID = 1L;

    @Override
    Codec<StreamItem> codec() {
      return Codecs.ITEM;
    }

    @Override
    public boolean isImmutableType() {
      return true;
    }

    @Override
    public StreamItem createInstance() {
      return new Batch(new IncrementId(0, 0), 0, 0, PackedRows.NONE, 0);
    }

    @Override
    public StreamItem copy(StreamItem from) {
      return from;
    }

    @Override
    public TypeSerializerSnapshot<StreamItem> snapshotConfiguration() {
      return new ItemsSnapshot();
    }
  }

  static final class OfNetting extends CodecSerializer<Netting> {
    private static final long serialVersionUID = 1L;

    @Override
    Codec<Netting> codec() {
      return Codecs.NETTING;
    }

    @Override
    public boolean isImmutableType() {
      return false;
    }

    @Override
    public Netting createInstance() {
      return new Netting();
    }

    @Override
    public Netting copy(Netting from) {
      return Netting.of(from.contents());
    }

    @Override
    public TypeSerializerSnapshot<Netting> snapshotConfiguration() {
      return new NettingSnapshot();
    }
  }

  /** Public because Flink creates it by reflection. */
  public static final class ItemsSnapshot extends SimpleTypeSerializerSnapshot<StreamItem> {
    public ItemsSnapshot() {
      super(OfItems::new);
    }
  }

  /** Public because Flink creates it by reflection. */
  public static final class NettingSnapshot extends SimpleTypeSerializerSnapshot<Netting> {
    public NettingSnapshot() {
      super(OfNetting::new);
    }
  }
}
