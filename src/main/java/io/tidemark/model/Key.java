package io.tidemark.model;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Dimension values packed into bytes, so that equal values are equal keys in every JVM.
 *
 * <p>Savepoints hold the bytes and the warehouse holds the hash: neither may change.
 */
public final class Key {
  private static final byte NULL = 0;
  private static final byte BOOLEAN = 1;
  private static final byte INTEGER = 2;
  private static final byte DECIMAL = 3;
  private static final byte TEXT = 4;
  private static final byte GUID = 5;
  private static final byte DATE = 6;
  private static final byte TIME = 7;
  private static final byte TIMESTAMP = 8;
  private static final byte INSTANT = 9;
  private static final byte FLOAT = 10;

  /** A tag and the widest value of fixed size. */
  private static final int MAX_FIXED_BYTES = 17;

  private final byte[] bytes;
  private final int hash;

  private Key(byte[] bytes) {
    this.bytes = bytes;
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, bytes.length);
    this.hash = (int) crc.getValue();
  }

  /** Takes null and the classes that {@link ValueType.Kind} names. */
  @SuppressWarnings("JavaLocalDateTimeGetNano") // The seconds are written beside them.
  public static Key of(List<? extends @Nullable Object> values) {
    ByteBuffer out = ByteBuffer.allocate(values.size() * MAX_FIXED_BYTES);
    for (Object value : values) {
      if (value == null) {
        out.put(NULL);
      } else if (value instanceof Long number) {
        out.put(INTEGER).putLong(number);
      } else if (value instanceof LocalDate date) {
        out.put(DATE).putInt(Math.toIntExact(date.toEpochDay()));
      } else if (value instanceof String text) {
        out = putText(out, TEXT, text);
      } else if (value instanceof BigDecimal number) {
        out = putText(out, DECIMAL, number.stripTrailingZeros().toPlainString());
      } else if (value instanceof Double number) {
        // Adding 0.0 turns -0.0 into 0.0, so that the two are one key.
        out.put(FLOAT).putLong(Double.doubleToLongBits(number + 0.0));
      } else if (value instanceof Boolean flag) {
        out.put(BOOLEAN).put((byte) (flag ? 1 : 0));
      } else if (value instanceof UUID id) {
        out.put(GUID).putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
      } else if (value instanceof LocalTime time) {
        out.put(TIME).putLong(time.toNanoOfDay());
      } else if (value instanceof LocalDateTime time) {
        out.put(TIMESTAMP).putLong(time.toEpochSecond(ZoneOffset.UTC)).putInt(time.getNano());
      } else if (value instanceof OffsetDateTime time) {
        out.put(INSTANT).putLong(time.toEpochSecond()).putInt(time.getNano());
      } else {
        throw new IllegalArgumentException("A key cannot hold a " + value.getClass().getName());
      }
    }
    return new Key(Arrays.copyOf(out.array(), out.position()));
  }

  private static ByteBuffer putText(ByteBuffer out, byte tag, String text) {
    byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
    ByteBuffer larger = ByteBuffer.allocate(out.capacity() + utf8.length).put(out.flip());
    return larger.put(tag).putInt(utf8.length).put(utf8);
  }

  public List<@Nullable Object> values() {
    List<@Nullable Object> values = new ArrayList<>();
    for (ByteBuffer in = ByteBuffer.wrap(bytes); in.hasRemaining(); ) {
      values.add(nextValue(in));
    }
    return values;
  }

  private static @Nullable Object nextValue(ByteBuffer in) {
    byte tag = in.get();
    return switch (tag) {
      case NULL -> null;
      case BOOLEAN -> in.get() == 1;
      case INTEGER -> in.getLong();
      case DECIMAL -> new BigDecimal(nextText(in));
      case FLOAT -> in.getDouble();
      case TEXT -> nextText(in);
      case GUID -> new UUID(in.getLong(), in.getLong());
      case DATE -> LocalDate.ofEpochDay(in.getInt());
      case TIME -> LocalTime.ofNanoOfDay(in.getLong());
      case TIMESTAMP -> nextTimestamp(in);
      case INSTANT -> nextTimestamp(in).atOffset(ZoneOffset.UTC);
      default -> throw new IllegalStateException("Unknown tag in a key: " + tag);
    };
  }

  private static String nextText(ByteBuffer in) {
    byte[] utf8 = new byte[in.getInt()];
    in.get(utf8);
    return new String(utf8, StandardCharsets.UTF_8);
  }

  private static LocalDateTime nextTimestamp(ByteBuffer in) {
    return LocalDateTime.ofEpochSecond(in.getLong(), in.getInt(), ZoneOffset.UTC);
  }

  /** Orders the keys of one fact for people. */
  public int compareByValues(Key other) {
    return Arrays.compare(
        values().toArray(), other.values().toArray(), Comparator.nullsFirst(Key::compareValues));
  }

  /** Orders two values of one dimension. */
  @SuppressWarnings("unchecked") // Each class of value is comparable to itself.
  public static int compareValues(Object one, Object other) {
    return one instanceof UUID
        ? one.toString().compareTo(other.toString())
        : ((Comparable<Object>) one).compareTo(other);
  }

  public byte[] digest(MessageDigest algorithm) {
    return algorithm.digest(bytes);
  }

  public int sizeInBytes() {
    return bytes.length;
  }

  /** From the hash's high bits, because hash tables within a shard use the low ones. */
  public int shard() {
    return (hash >>> 24) % StreamItem.SHARDS;
  }

  int packedBytes() {
    return Integer.BYTES + bytes.length;
  }

  void pack(ByteBuffer out) {
    out.putInt(bytes.length).put(bytes);
  }

  static Key unpack(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return new Key(bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key key && Arrays.equals(bytes, key.bytes);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return values().toString();
  }
}
