package io.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes version 1 of the pgoutput protocol, for tables with REPLICA IDENTITY FULL. */
final class PgOutput {
  /** A row's values in PostgreSQL's text form, as UTF-8. */
  static final class Row {
    private final byte[][] values;

    private Row(int width) {
      values = new byte[width][];
    }

    /** Null for SQL's NULL, and for a column that the table lacks, whose index is negative. */
    byte @Nullable [] value(int index) {
      return index < 0 ? null : values[index];
    }

    void setNull(int index) {
      values[index] = null;
    }
  }

  record Begin(long firstPosition, long commitPosition, long commitMicros, long xid) {}

  /** Receives whole transactions in commit order. */
  interface Listener {
    void begin(Begin begin);

    /** Comes before a table's first change, and again whenever its columns may have changed. */
    void describe(long table, List<String> columns);

    /** An insert has no row before, and a delete none after. */
    void change(long table, long position, @Nullable Row before, @Nullable Row after)
        throws SQLException, IOException;

    void note(String prefix, String content) throws SQLException, IOException;

    void commit() throws SQLException, IOException;
  }

  private PgOutput() {}

  static boolean isBeginOrCommit(LogStream.Message message) {
    byte kind = message.body().get(message.body().position());
    return kind == 'B' || kind == 'C';
  }

  static void decode(LogStream.Message message, Listener listener)
      throws SQLException, IOException {
    ByteBuffer body = message.body();
    byte kind = body.get();
    switch (kind) {
      case 'B' ->
          listener.begin(
              new Begin(message.position(), body.getLong(), body.getLong(), unsigned(body)));
      case 'C' -> listener.commit();
      case 'R' -> listener.describe(unsigned(body), columnNames(body));
      case 'I' -> listener.change(unsigned(body), message.position(), null, row(body, 'N', null));
      case 'D' -> listener.change(unsigned(body), message.position(), row(body, 'O', null), null);
      case 'U' -> {
        long table = unsigned(body);
        Row before = row(body, 'O', null);
        listener.change(table, message.position(), before, row(body, 'N', before));
      }
      case 'M' -> {
        boolean transactional = body.get() == 1;
        body.getLong();
        if (transactional) {
          listener.note(string(body), new String(bytes(body), UTF_8));
        }
      }
      case 'Y', 'O' -> {
        // Type names and replication origins do not matter to values in text form.
      }
      default -> throw new IOException("Unexpected pgoutput message " + (char) kind);
    }
  }

  private static List<String> columnNames(ByteBuffer body) {
    string(body); // schema
    string(body); // table
    body.get(); // replica identity
    List<String> names = new ArrayList<>();
    for (int left = body.getShort(); left > 0; left--) {
      body.get(); // flags
      names.add(string(body));
      body.getLong(); // type and modifier
    }
    return names;
  }

  private static Row row(ByteBuffer body, char expectedTag, @Nullable Row before)
      throws IOException {
    if (body.get() != expectedTag) {
      throw new IOException(
          "The log lacks a row's old values; the table needs REPLICA IDENTITY FULL");
    }
    Row row = new Row(body.getShort());
    for (int i = 0; i < row.values.length; i++) {
      byte form = body.get();
      if (form == 't') {
        row.values[i] = bytes(body);
      } else if (form == 'u' && before != null) {
        // A large value that an update left alone is logged only with the old row.
        row.values[i] = before.values[i];
      } else if (form != 'n') {
        throw new IOException("Unexpected pgoutput value form " + (char) form);
      }
    }
    return row;
  }

  private static long unsigned(ByteBuffer body) {
    return Integer.toUnsignedLong(body.getInt());
  }

  private static byte[] bytes(ByteBuffer body) {
    byte[] bytes = new byte[body.getInt()];
    body.get(bytes);
    return bytes;
  }

  private static String string(ByteBuffer body) {
    int length = 0;
    while (body.get(body.position() + length) != 0) {
      length++;
    }
    byte[] bytes = new byte[length];
    body.get(bytes).get();
    return new String(bytes, UTF_8);
  }
}
