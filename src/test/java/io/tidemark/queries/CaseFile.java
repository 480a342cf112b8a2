package io.tidemark.queries;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A file of query cases, as its sections in order. docs/development.md has the format. */
record CaseFile(Path path, String preface, List<Section> sections) {
  private static final Pattern HEADING = Pattern.compile("== (\\w+) ?(.*)");

  enum Kind {
    TABLES,
    QUERY,
    FACT,
    ORACLE,
    PLAN,
    CHANGE,
    ROWS,
    APPENDED
  }

  /** Its {@code name} is a fact's, except that a change has a description there. */
  record Section(Kind kind, String name, String text, String place) {
    /** Of a table of rows: its first line. */
    List<String> columns() {
      return cells(text.lines().findFirst().orElse(""));
    }

    /** Of a table of rows: the other lines, in the form of {@code Db.rows}. */
    List<String> rows() {
      return text.lines().skip(1).map(line -> String.join("|", cells(line))).toList();
    }

    Section withText(String other) {
      return new Section(kind, name, other, place);
    }

    private static List<String> cells(String line) {
      return Stream.of(line.split("\\|", -1)).map(String::strip).toList();
    }
  }

  static CaseFile read(Path path) throws IOException {
    String[] parts = Files.readString(path).split("(?m)^(?=== )", -1);
    String preface = parts[0].startsWith("== ") ? "" : parts[0];
    List<Section> sections = new ArrayList<>();
    long line = 1 + preface.lines().count();
    for (String part : List.of(parts).subList(preface.isEmpty() ? 0 : 1, parts.length)) {
      sections.add(section(part, path.getFileName() + ":" + line));
      line += part.lines().count();
    }
    return new CaseFile(path, preface, List.copyOf(sections));
  }

  private static Section section(String part, String place) {
    Matcher heading = HEADING.matcher(part);
    Optional<Kind> kind =
        heading.lookingAt()
            ? Stream.of(Kind.values()).filter(each -> word(each).equals(heading.group(1))).findAny()
            : Optional.empty();
    if (kind.isEmpty()) {
      throw new AssertionError(
          "%s: a heading starts with one of %s."
              .formatted(place, Stream.of(Kind.values()).map(CaseFile::word).toList()));
    }
    return new Section(
        kind.get(), heading.group(2).strip(), part.substring(heading.end()).strip(), place);
  }

  private static String word(Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  List<Section> all(Kind... kinds) {
    return sections.stream().filter(each -> List.of(kinds).contains(each.kind())).toList();
  }

  /** The load and each change: its section, and those that follow up to the next change. */
  List<List<Section>> steps() {
    List<List<Section>> steps = new ArrayList<>();
    for (Section section : sections) {
      if (steps.isEmpty() || section.kind() == Kind.CHANGE) {
        steps.add(new ArrayList<>());
      }
      steps.get(steps.size() - 1).add(section);
    }
    return steps;
  }

  void rewrite(UnaryOperator<Section> edit) throws IOException {
    Files.writeString(
        path,
        sections.stream()
            .map(edit)
            .map(
                each ->
                    ("== " + word(each.kind()) + " " + each.name()).strip() + "\n" + each.text())
            .collect(joining("\n\n", preface, "\n")));
  }
}
