package io.tidemark.cli.demo;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import picocli.CommandLine.Help.Ansi;

/** Draws each frame over the last. It leaves the terminal in no mode that would need undoing. */
final class LiveView extends View {
  /**
   * Enough for one sale from its insert to its delete. A frame then fits a terminal of 24 lines.
   */
  private static final int CHANGE_LINES = 5;

  private static final String LINES_UP = "\033[%sF";
  private static final String CLEAR_LINE = "\033[2K";

  /** In a narrow terminal a wrapped line would throw the count of lines off. */
  private static final String WITHOUT_WRAPPING = "\033[?7l%s\033[?7h";

  private final Deque<List<String>> changes = new ArrayDeque<>();
  private int linesDrawn;

  LiveView(PrintWriter out) {
    super(out, Ansi.ON);
  }

  @Override
  void add(FollowedSale.Result result) {
    changes.add(lines(result));
    while (changes.stream().mapToInt(List::size).sum() > CHANGE_LINES) {
      changes.remove();
    }
  }

  @Override
  void update(Progress progress) {
    List<String> frame = new ArrayList<>(CHANGE_HEADING);
    changes.forEach(frame::addAll);
    frame.addAll(Collections.nCopies(CHANGE_HEADING.size() + CHANGE_LINES + 1 - frame.size(), ""));
    frame.addAll(lines(progress));
    print(
        (linesDrawn == 0 ? "" : LINES_UP.formatted(linesDrawn))
            + WITHOUT_WRAPPING.formatted(
                frame.stream().map(line -> CLEAR_LINE + line).collect(joining("\n"))));
    linesDrawn = frame.size();
  }

  @Override
  void finish(Progress progress) {
    update(progress);
  }
}
