package io.tidemark.flink;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The stored form of one kind of value. A change needs a new version and a reader for the old. */
record Codec<T>(Writer<T> writer, Reader<T> reader) {
  /**
   * The version that is written. All codecs share it, since one value's form can contain another's.
   */
  static final int VERSION = 2;

  void write(T value, DataOutput out) throws IOException {
    writer.write(value, out);
  }

  T read(DataInput in) throws IOException {
    return reader.read(in);
  }

  static void requireKnown(int version) throws IOException {
    if (version < 1 || version > VERSION) {
      throw new IOException(
          "The savepoint has state format %s, and this release knows formats up to %s. Use a newer release, or start without the savepoint: the warehouse has the mark."
              .formatted(version, VERSION));
    }
  }

  static <E> void writeList(Collection<E> values, DataOutput out, Writer<E> writer)
      throws IOException {
    out.writeInt(values.size());
    for (E value : values) {
      writer.write(value, out);
    }
  }

  static <E> List<E> readList(DataInput in, Reader<E> reader) throws IOException {
    int size = in.readInt();
    List<E> values = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      values.add(reader.read(in));
    }
    return values;
  }

  @FunctionalInterface
  interface Writer<E> {
    void write(E value, DataOutput out) throws IOException;
  }

  @FunctionalInterface
  interface Reader<E> {
    E read(DataInput in) throws IOException;
  }
}
