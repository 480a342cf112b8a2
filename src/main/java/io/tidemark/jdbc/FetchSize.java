package io.tidemark.jdbc;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Keeps the fetches of one PostgreSQL result to a number of bytes, though the protocol counts rows.
 * A column with a declared length is taken to be full. The others are measured as rows arrive.
 */
final class FetchSize {
  /** The size of the first fetch, before any row has been measured. */
  static final int FIRST_ROWS = 8;

  private static final int BYTES = 8 << 20;

  /**
   * The largest fetch if a column has no declared length. Long values can follow short ones without
   * warning, and a whole fetch of them must fit in memory.
   */
  private static final int MOST_MEASURED_ROWS = 256;

  private static final int BYTES_PER_VALUE = 48;
  private static final int BYTES_PER_CHARACTER = 4;
  private static final int LONGEST_DECLARED = 8000;
  private static final Set<Integer> OF_ANY_LENGTH =
      Set.of(Types.CHAR, Types.VARCHAR, Types.BINARY, Types.SQLXML, Types.ARRAY, Types.OTHER);

  private final ResultSet result;
  private final List<Integer> measured = new ArrayList<>();
  private final int mostRows;
  private long declaredBytes;
  private long longestRow;

  FetchSize(ResultSet result, int mostRows) throws SQLException {
    this.result = result;
    ResultSetMetaData columns = result.getMetaData();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      declaredBytes += BYTES_PER_VALUE;
      if (OF_ANY_LENGTH.contains(columns.getColumnType(column))) {
        int length = columns.getPrecision(column);
        if (length > 0 && length <= LONGEST_DECLARED) {
          declaredBytes += (long) length * BYTES_PER_CHARACTER;
        } else {
          measured.add(column);
        }
      }
    }
    this.mostRows = measured.isEmpty() ? mostRows : Math.min(mostRows, MOST_MEASURED_ROWS);
  }

  /** Sizes the next fetch by the longest row so far, the current one included. */
  void adjust() throws SQLException {
    long bytes = declaredBytes;
    for (int column : measured) {
      byte[] value = result.getBytes(column);
      bytes += value == null ? 0 : value.length;
    }
    if (bytes > longestRow) {
      longestRow = bytes;
      result.setFetchSize((int) Math.max(1, Math.min(mostRows, BYTES / bytes)));
    }
  }
}
