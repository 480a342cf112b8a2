package io.tidemark.spill;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A private folder in {@code java.io.tmpdir}. Its process holds a lock on a file in it, so the next
 * process can tell and remove the folders of those that were killed.
 */
public final class TemporaryFolder implements AutoCloseable {
  public static final String FIX =
      "See that it exists and has room, or name another with"
          + " TIDEMARK_JAVA_OPTS=-Djava.io.tmpdir=DIR.";

  private static final Logger LOG = LoggerFactory.getLogger(TemporaryFolder.class);
  private static final String LOCK = "in-use.lock";
  private static final long NEARLY_FULL_BYTES = 32L << 20;

  /**
   * This process's folders. Their locks are never tested, because closing any channel to a file
   * gives up the process's lock on it.
   */
  private static final Map<Path, TemporaryFolder> OPEN = new ConcurrentHashMap<>();

  private final Path path;
  private final FileChannel lock;

  private TemporaryFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  public static Path parent() {
    return Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
  }

  public static synchronized TemporaryFolder create(String purpose) throws IOException {
    Path path = Files.createTempDirectory(parent(), "tidemark-" + purpose);
    removeAbandoned(path);
    // The file gets its name only once it is locked, or another process could take it for
    // abandoned.
    Path unnamed = path.resolve(LOCK + ".new");
    TemporaryFolder folder =
        new TemporaryFolder(path, FileChannel.open(unnamed, CREATE_NEW, WRITE));
    OPEN.put(path, folder);
    try {
      folder.lock.lock();
      Files.move(unnamed, path.resolve(LOCK));
    } catch (IOException e) {
      LOG.debug("{} cannot be locked, and so would outlast a kill", path, e);
    }
    return folder;
  }

  private static void removeAbandoned(Path own) {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent(), "tidemark-*")) {
      for (Path folder : folders) {
        if (!OPEN.containsKey(folder) && isAbandoned(folder, own)) {
          delete(folder);
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      LOG.debug("{} cannot be searched for abandoned folders", parent(), e);
    }
  }

  private static boolean isAbandoned(Path folder, Path own) {
    try {
      if (!Files.isDirectory(folder, NOFOLLOW_LINKS)
          || !Files.getOwner(folder, NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
        return false;
      }
      try (FileChannel file = FileChannel.open(folder.resolve(LOCK), WRITE, NOFOLLOW_LINKS)) {
        return file.tryLock() != null;
      }
    } catch (IOException e) {
      return false;
    }
  }

  public Path path() {
    return path;
  }

  /** What is wrong with any of this process's folders, and the fix. */
  public static Optional<String> anyTrouble() {
    return OPEN.values().stream().flatMap(folder -> folder.trouble().stream()).findFirst();
  }

  /** Why files may fail here, and the fix. */
  public Optional<String> trouble() {
    try {
      Path probe = Files.createTempFile(path, "probe", null);
      Files.delete(probe);
      return path.toFile().getUsableSpace() < NEARLY_FULL_BYTES
          ? Optional.of("The temporary folder %s is full, or nearly. %s".formatted(path, FIX))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.of(
          "The temporary folder %s cannot be written: %s. %s".formatted(path, e, FIX));
    }
  }

  @Override
  public void close() {
    synchronized (TemporaryFolder.class) {
      if (OPEN.remove(path) == null) {
        return;
      }
      // Moved first, so that a thread which is still at work cannot add to it.
      Path moved = Path.of(path + ".done");
      delete(path.toFile().renameTo(moved.toFile()) ? moved : path);
      try {
        lock.close();
      } catch (IOException e) {
        LOG.debug("The lock of {} did not close cleanly", path, e);
      }
    }
  }

  private static void delete(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException | UncheckedIOException e) {
      LOG.debug("{} could not be removed", folder, e);
    }
  }
}
