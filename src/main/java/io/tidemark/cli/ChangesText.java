package io.tidemark.cli;

import static java.util.stream.Collectors.joining;

import io.tidemark.model.Printable;
import io.tidemark.source.cdc.JsonValues;
import io.tidemark.source.cdc.changes.Change;
import java.io.PrintWriter;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Prints changes as a table, one line each. The first lines settle the columns' widths. */
final class ChangesText implements Consumer<Change>, AutoCloseable {
  private static final int LINES_HELD_BACK = 100;
  private static final int WIDEST_PADDED_COLUMN = 40;
  private static final int LONGEST_VALUE = 200;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

  private final PrintWriter out;
  private final boolean withAuthors;
  private final List<List<String>> heldBack = new ArrayList<>();
  private final int[] widths;
  private long count;

  ChangesText(PrintWriter out, boolean withAuthors) {
    this.out = out;
    this.withAuthors = withAuthors;
    List<String> header = new ArrayList<>(List.of("LSN", "COMMITTED", "OPERATION", "KEY"));
    if (withAuthors) {
      header.addAll(List.of("LOGIN", "USER", "REASON"));
    }
    header.add("VALUES");
    widths = new int[header.size()];
    holdBack(header);
  }

  boolean isEmpty() {
    return count == 0;
  }

  @Override
  public void accept(Change change) {
    count++;
    if (count <= LINES_HELD_BACK) {
      holdBack(cells(change));
    } else {
      release();
      print(cells(change));
    }
  }

  @Override
  public void close() {
    if (!isEmpty()) {
      release();
    }
  }

  private void holdBack(List<String> cells) {
    heldBack.add(cells);
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(WIDEST_PADDED_COLUMN, cells.get(i).length()));
    }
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

  private List<String> cells(Change change) {
    LocalDateTime time = change.localTime();
    List<@Nullable String> cells = new ArrayList<>();
    cells.add(change.lsn().toString());
    cells.add(time == null ? null : TIME.format(time));
    cells.add(change.operation().label());
    cells.add(change.key() == null ? null : row(change.key()));
    if (withAuthors) {
      cells.add(change.author().login());
      cells.add(change.author().user());
      cells.add(change.author().reason());
    }
    cells.add(values(change));
    return cells.stream().map(cell -> cell == null ? "-" : Printable.of(cell)).toList();
  }

  private static String values(Change change) {
    Map<String, @Nullable Object> before = change.before() == null ? Map.of() : change.before();
    Map<String, @Nullable Object> after = change.after() == null ? Map.of() : change.after();
    return switch (change.operation()) {
      case INSERT -> row(after);
      case DELETE -> row(before);
      case UPDATE ->
          change.changed().stream()
              .map(name -> name + ": " + value(before, name) + " -> " + value(after, name))
              .collect(joining(", "));
    };
  }

  private static String row(Map<String, @Nullable Object> image) {
    return image.keySet().stream()
        .map(name -> name + "=" + value(image, name))
        .collect(joining(", "));
  }

  private static String value(Map<String, @Nullable Object> image, String name) {
    Object value = image.get(name);
    if (value == null) {
      return image.containsKey(name) ? "NULL" : "(not recorded)";
    }
    if (value instanceof String text && text.codePointCount(0, text.length()) > LONGEST_VALUE) {
      return JsonValues.write(text.substring(0, text.offsetByCodePoints(0, LONGEST_VALUE))) + "...";
    }
    return JsonValues.write(value);
  }
}
