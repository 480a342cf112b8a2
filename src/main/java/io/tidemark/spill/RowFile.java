package io.tidemark.spill;

import io.tidemark.model.PackedRows;
import io.tidemark.model.Row;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;

/** Rows in a temporary file. It is open only while it is in use, as there can be thousands. */
final class RowFile {
  private static final int BUFFER_BYTES = 16 * 1024;

  private final Path path;
  private PackedRows.Builder buffer = new PackedRows.Builder();
  private long chunks;

  RowFile(Path path) {
    this.path = path;
  }

  void add(Row row) {
    buffer.add(row);
    if (buffer.sizeInBytes() >= BUFFER_BYTES) {
      flush();
    }
  }

  /**
   * Writes the rows without buffering them, so that memory does not grow with the number of files.
   */
  void add(PackedRows rows) {
    try (DataOutputStream file =
        new DataOutputStream(
            new BufferedOutputStream(
                Files.newOutputStream(
                    path, StandardOpenOption.CREATE, StandardOpenOption.APPEND)))) {
      rows.write(file);
    } catch (IOException e) {
      throw Workspace.failed(e);
    }
    chunks++;
  }

  void forEach(Consumer<Row> consumer) {
    flush();
    try (DataInputStream in = new DataInputStream(Files.newInputStream(path))) {
      for (long i = 0; i < chunks; i++) {
        PackedRows.read(in).forEach(consumer);
      }
    } catch (IOException e) {
      throw Workspace.failed(e);
    }
  }

  void delete() {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw Workspace.failed(e);
    }
  }

  private void flush() {
    add(buffer.build());
    buffer = new PackedRows.Builder();
  }
}
