package io.tidemark.cli;

import picocli.CommandLine.Option;

/** The one way to open a port, for the commands that run the job. */
final class WebUiOption {
  @Option(
      names = "--web-ui",
      description =
          "Open Flink's web UI on a free loopback port. It has no login, so every user of this"
              + " machine can watch the job there. Nobody can change or submit one.")
  boolean wanted;
}
