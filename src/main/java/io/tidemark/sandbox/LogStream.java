package io.tidemark.sandbox;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGProperty;
import org.postgresql.copy.CopyDual;
import org.postgresql.replication.LogSequenceNumber;

/**
 * A logical replication connection. It confirms a position only when told to, where the driver's
 * own stream also does so on keepalives.
 */
final class LogStream implements AutoCloseable {
  private static final String SLOT_NAME =
      "SELECT 'cdc_capture_' || oid FROM pg_database WHERE datname = current_database()";
  private static final int STATUS_UPDATE_BYTES = 34;

  /** One pgoutput message, and the position of the log record that it came from. */
  record Message(long position, ByteBuffer body) {}

  private final Connection connection;
  private final CopyDual copy;
  private long received;
  private long confirmed;

  /** Streams the commits that start at or after {@code from}. */
  LogStream(String jdbcUrl, long from) throws SQLException {
    Properties properties = new Properties();
    PGProperty.REPLICATION.set(properties, "database");
    PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "14");
    PGProperty.PREFER_QUERY_MODE.set(properties, "simple");
    connection = DriverManager.getConnection(jdbcUrl, properties);
    try {
      Sql.execute(connection, CaptureSession.SETTINGS);
      String start =
          "START_REPLICATION SLOT %s LOGICAL %s (proto_version '1', publication_names 'cdc_capture', messages 'true')"
              .formatted(
                  Sql.strings(connection, SLOT_NAME).get(0),
                  LogSequenceNumber.valueOf(from).asString());
      copy = connection.unwrap(PGConnection.class).getCopyAPI().copyDual(start);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  static void createSlot(Connection connection) throws SQLException {
    String missing =
        "SELECT name FROM ("
            + SLOT_NAME
            + ") slot (name) WHERE name NOT IN (SELECT slot_name FROM pg_replication_slots)";
    // By itself: within that scan, creating a slot can fail with "buffer is not owned".
    for (String name : Sql.strings(connection, missing)) {
      Sql.strings(
          connection,
          "SELECT slot_name FROM pg_create_logical_replication_slot(?, 'pgoutput')",
          name);
    }
  }

  /** The next message, or null if none has arrived and {@code wait} is false. */
  @Nullable Message next(boolean wait) throws SQLException {
    while (true) {
      byte[] bytes = copy.readFromCopy(wait);
      if (bytes == null) {
        if (!copy.isActive()) {
          throw new SQLException("The server ended the replication stream");
        }
        return null;
      }
      ByteBuffer frame = ByteBuffer.wrap(bytes);
      boolean isData = frame.get() == 'w';
      long position = frame.getLong();
      received = Math.max(received, position);
      if (isData) {
        // The log's end and the server's clock come before the message.
        return new Message(position, frame.position(frame.position() + 2 * Long.BYTES));
      }
    }
  }

  /** Lets the server discard the log that has been read. Call only when all of it is committed. */
  void confirm() throws SQLException {
    if (received > confirmed) {
      ByteBuffer status = ByteBuffer.allocate(STATUS_UPDATE_BYTES);
      status.put((byte) 'r').putLong(received).putLong(received).putLong(received);
      copy.writeToCopy(status.array(), 0, STATUS_UPDATE_BYTES);
      copy.flushCopy();
      confirmed = received;
    }
  }

  /** Safe from any thread. */
  @Override
  public void close() throws SQLException {
    connection.abort(Runnable::run);
  }
}
