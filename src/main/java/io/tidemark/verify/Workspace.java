package io.tidemark.verify;

import static java.util.Objects.requireNonNull;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.Row;
import io.tidemark.model.TidemarkException;
import io.tidemark.status.TemporaryFolder;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The memory that each set of totals may take, and a private folder for what does not fit. */
final class Workspace implements AutoCloseable {
  private final long bytesEach;
  private final Thread onInterrupt = new Thread(this::deleteFolder, "tidemark-temporary-files");
  private volatile @Nullable TemporaryFolder folder;
  private long files;

  Workspace(long bytesEach) {
    this.bytesEach = bytesEach;
  }

  /** Shares a quarter of the heap among so many sets. */
  static Workspace sharedBy(int sets) {
    long bytes = Math.min(Runtime.getRuntime().maxMemory() / 4, 256L << 20);
    return new Workspace(bytes / Math.max(1, sets));
  }

  boolean holds(long bytes) {
    return bytes <= bytesEach;
  }

  /** About what a row takes as the entry of a hash map. */
  static long bytesOf(Row row) {
    return 136 + row.key().sizeInBytes() + 44L * row.measureCount();
  }

  RowFile newFile() {
    TemporaryFolder parent = folder;
    if (parent == null) {
      try {
        parent = TemporaryFolder.create("totals");
      } catch (IOException e) {
        throw failed(e);
      }
      folder = parent;
      Runtime.getRuntime().addShutdownHook(onInterrupt);
    }
    return new RowFile(parent.path().resolve(Long.toString(files++)));
  }

  static TidemarkException failed(IOException cause) {
    return new TidemarkException(
        ErrorCode.CHECK_FAILED,
        ("The totals do not fit in memory, and temporary files in %s failed: %s\n"
                + "Make room there, set java.io.tmpdir to another folder, or compare less at once.")
            .formatted(System.getProperty("java.io.tmpdir"), cause),
        cause);
  }

  @Override
  public void close() {
    if (folder != null) {
      deleteFolder();
      Runtime.getRuntime().removeShutdownHook(onInterrupt);
    }
  }

  private void deleteFolder() {
    requireNonNull(folder).close();
  }
}
