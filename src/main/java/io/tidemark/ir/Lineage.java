package io.tidemark.ir;

import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Version.Shown;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Says which column of a fact's past versions is which of today's. A column continues under its
 * name, or under the one that {@code renamed} gives it, however its formula changes. A removed
 * column continues if it is added again with the same name and formula. Any other column is new,
 * and NULL in the past.
 *
 * @param past oldest first
 */
public record Lineage(List<Version> past) {
  /** The lineage once the edit has been made. */
  public Lineage after(FactEdit edit) {
    FactDefinition now = edit.now();
    List<Version> renamed =
        map(
            past,
            each -> each.leftAfter() == null ? new Shown(edit.newName(each.name()), null) : each);
    Map<Shown, Shown> changes = new HashMap<>();
    for (Version version : renamed) {
      for (Shown column : version.names().shown()) {
        if (column.leftAfter() == null && indexIn(now, column.name()) < 0) {
          changes.put(inLowerCase(column), new Shown(column.name(), version.number()));
        }
      }
    }
    for (int i = 0; i < now.shownColumns().size(); i++) {
      String name = now.shownColumns().get(i).name();
      if (renamed.stream().allMatch(version -> version.indexOf(name) < 0)) {
        lastLike(renamed, now, i)
            .ifPresent(
                last -> changes.put(inLowerCase(new Shown(name, last)), new Shown(name, null)));
      }
    }
    return new Lineage(map(renamed, each -> changes.getOrDefault(inLowerCase(each), each)));
  }

  /** The latest version whose successor removed a column with this name and formula. */
  private static Optional<Integer> lastLike(List<Version> versions, FactDefinition now, int index) {
    Field column = now.shownColumns().get(index);
    Set<String> meaning = new Meanings(now).ofShown(index);
    return versions.stream()
        .filter(
            version -> {
              int own = version.indexOf(column.name(), version.number());
              return own >= 0
                  && new Meanings(version.definition()).ofShown(own).equals(meaning)
                  && areAlike(version.definition().shownColumns().get(own), column);
            })
        .map(Version::number)
        .max(Comparator.naturalOrder());
  }

  /**
   * Pairs each column that an edit removes with an added one that might be the same under a new
   * name.
   */
  public Map<String, String> suspectedRenames(FactEdit edit) {
    FactDefinition before = edit.before();
    FactDefinition now = edit.now();
    List<Integer> added =
        IntStream.range(0, now.shownColumns().size())
            .filter(i -> indexIn(before, now.shownColumns().get(i).name()) < 0)
            .filter(
                i ->
                    past.stream()
                        .allMatch(each -> each.indexOf(now.shownColumns().get(i).name()) < 0))
            .boxed()
            .toList();
    Map<String, String> suspected = new LinkedHashMap<>();
    for (int i = 0; i < before.shownColumns().size(); i++) {
      Field gone = before.shownColumns().get(i);
      if (indexIn(now, gone.name()) < 0 && hasHistory(gone.name())) {
        Set<String> meaning = new Meanings(before).ofShown(i);
        added.stream()
            .filter(other -> areAlike(gone, now.shownColumns().get(other)))
            .min(Comparator.comparing(other -> !new Meanings(now).ofShown(other).equals(meaning)))
            .ifPresent(other -> suspected.put(gone.name(), now.shownColumns().get(other).name()));
      }
    }
    return suspected;
  }

  private boolean hasHistory(String gone) {
    return past.stream().anyMatch(version -> version.indexOf(gone, version.number()) >= 0);
  }

  /** Whether one column of a view could hold the values of both. */
  private static boolean areAlike(Field one, Field other) {
    return one.type().union(other.type()).isPresent();
  }

  private static int indexIn(FactDefinition fact, String column) {
    return IntStream.range(0, fact.shownColumns().size())
        .filter(i -> fact.shownColumns().get(i).name().equalsIgnoreCase(column))
        .findFirst()
        .orElse(-1);
  }

  private static Shown inLowerCase(Shown column) {
    return new Shown(column.name().toLowerCase(Locale.ROOT), column.leftAfter());
  }

  private static List<Version> map(List<Version> versions, UnaryOperator<Shown> change) {
    return versions.stream().map(version -> version.withShown(change)).toList();
  }
}
