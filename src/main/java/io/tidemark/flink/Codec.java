package io.tidemark.flink;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * The stored form of one kind of value. A change to it needs a new version and a reader for the
 * old.
 */
interface Codec<T> {
  /** The version that is written. It is shared, since the forms nest. */
  int VERSION = 1;

  void write(T value, DataOutput out) throws IOException;

  T read(DataInput in) throws IOException;

  static void requireKnown(int version) throws IOException {
    if (version != VERSION) {
      throw new IOException(
          "The savepoint has state format "
              + version
              + ", and this release knows format "
              + VERSION
              + ". Use a newer release, or start without the savepoint: the warehouse has the"
              + " mark.");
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

  static <T> Codec<T> of(Writer<T> writer, Reader<T> reader) {
    return new Codec<>() {
      @Override
      public void write(T value, DataOutput out) throws IOException {
        writer.write(value, out);
      }

      @Override
      public T read(DataInput in) throws IOException {
        return reader.read(in);
      }
    };
  }

  @FunctionalInterface
  interface Writer<E> {
    void write(E value, DataOutput out) throws IOException;
  }

  @FunctionalInterface
  public interface Reader<E> {
    E read(DataInput in) throws IOException;
  }
}
