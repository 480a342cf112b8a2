package io.tidemark.load;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a script has that the sandbox does without. */
public final class LeftOut {
  private final Map<String, List<String>> byKind = new TreeMap<>();

  /** The name may be empty. */
  void add(String kind, String name) {
    byKind.computeIfAbsent(kind, any -> new ArrayList<>()).add(name);
  }

  /** One line for each kind, with its count and its names. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    byKind.forEach(
        (kind, all) -> {
          String names =
              all.stream().filter(name -> !name.isEmpty()).distinct().collect(joining(", "));
          String plural = all.size() == 1 ? "" : kind.endsWith("x") ? "es" : "s";
          lines.add(all.size() + " " + kind + plural + (names.isEmpty() ? "" : ": " + names));
        });
    return lines;
  }
}
