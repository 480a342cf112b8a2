package io.tidemark.testing;

import io.tidemark.warehouse.control.Format;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** The earlier releases, each known by its stored format. */
public final class Releases {
  private Releases() {}

  public static IntStream formats() {
    return IntStream.range(1, Format.CURRENT);
  }

  /** Where {@code .ci/install-releases} unpacks it. */
  public static Path home(int format) {
    return Path.of(System.getProperty("user.home"), ".cache/tidemark/release-" + format);
  }
}
