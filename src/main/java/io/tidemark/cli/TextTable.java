package io.tidemark.cli;

import io.tidemark.model.Printable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Prints lines in columns. The first lines settle the columns' widths. */
final class TextTable implements AutoCloseable {
  private static final int LINES_HELD_BACK = 100;
  private static final int WIDEST_PADDED_COLUMN = 40;

  private final PrintWriter out;
  private final List<List<String>> heldBack = new ArrayList<>();
  private int[] widths = {};
  private long count;

  TextTable(PrintWriter out) {
    this.out = out;
  }

  boolean isEmpty() {
    return count == 0;
  }

  /** The header comes first. */
  void add(List<String> typed) {
    List<String> cells = typed.stream().map(Printable::of).toList();
    if (count++ > LINES_HELD_BACK) {
      release();
      print(cells);
      return;
    }
    heldBack.add(cells);
    widths = Arrays.copyOf(widths, cells.size());
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(WIDEST_PADDED_COLUMN, cells.get(i).length()));
    }
  }

  @Override
  public void close() {
    release();
  }

  private void release() {
    heldBack.forEach(this::print);
    heldBack.clear();
  }

  private void print(List<String> cells) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String cell = cells.get(i);
      line.append(cell).append(" ".repeat(2 + Math.max(0, widths[i] - cell.length())));
    }
    out.println(line.toString().stripTrailing());
  }
}
