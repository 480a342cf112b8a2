package io.tidemark.spill;

import static java.util.Objects.requireNonNull;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.Row;
import io.tidemark.model.TidemarkException;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The memory that each set of totals may take, and a private folder for what does not fit. */
public final class Workspace implements AutoCloseable {
  private final long bytesEach;
  private final Thread onInterrupt = new Thread(this::deleteFolder, "tidemark-temporary-files");
  private volatile @Nullable TemporaryFolder folder;
  private long files;
  private boolean closed;

  public Workspace(long bytesEach) {
    this.bytesEach = bytesEach;
  }

  /** Shares a quarter of the heap among so many sets. */
  public static Workspace sharedBy(int sets) {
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

  synchronized RowFile newFile() {
    if (closed) {
      throw new CancellationException("The work has ended");
    }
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
                + "Nothing was written. Make room there, or set java.io.tmpdir to another folder.")
            .formatted(System.getProperty("java.io.tmpdir"), cause),
        cause);
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (folder != null) {
      deleteFolder();
      try {
        Runtime.getRuntime().removeShutdownHook(onInterrupt);
      } catch (IllegalStateException exiting) {
        // The JVM is already shutting down. That is usual, since a shutdown hook also stops the
        // job.
      }
    }
  }

  private void deleteFolder() {
    requireNonNull(folder).close();
  }
}
