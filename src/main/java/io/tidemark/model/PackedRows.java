package io.tidemark.model;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Consumer;

/**
 * Rows in their stored form, in one immutable array. Sending or checkpointing them only copies
 * bytes, and while they wait in a window the garbage collector has one object to move instead of
 * five for each row.
 */
public final class PackedRows {
  public static final PackedRows NONE = new PackedRows(new byte[0], 0);

  private final byte[] bytes;
  private final int size;

  private PackedRows(byte[] bytes, int size) {
    this.bytes = bytes;
    this.size = size;
  }

  public static PackedRows of(Collection<Row> rows) {
    Builder builder = new Builder();
    rows.forEach(builder::add);
    return builder.build();
  }

  public int size() {
    return size;
  }

  public int sizeInBytes() {
    return bytes.length;
  }

  public void forEach(Consumer<Row> consumer) {
    for (ByteBuffer in = ByteBuffer.wrap(bytes); in.hasRemaining(); ) {
      consumer.accept(Row.unpack(in));
    }
  }

  public void write(DataOutput out) throws IOException {
    out.writeInt(size);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  public static PackedRows read(DataInput in) throws IOException {
    int size = in.readInt();
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new PackedRows(bytes, size);
  }

  public static final class Builder {
    private ByteBuffer out = ByteBuffer.allocate(0);
    private int size;

    public void add(Row row) {
      int needed = row.maxPackedBytes();
      if (out.remaining() < needed) {
        out = ByteBuffer.allocate(2 * out.position() + needed).put(out.flip());
      }
      row.pack(out);
      size++;
    }

    public int sizeInBytes() {
      return out.position();
    }

    public PackedRows build() {
      return new PackedRows(Arrays.copyOf(out.array(), out.position()), size);
    }
  }
}
