package io.tidemark.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * How the rows of one branch get a column. In a join, other conditions or another filter can pick
 * another row to read it from, as of a second calendar.
 *
 * @param conditions those of the join that name a table which the value is read from
 * @param filter what those tables' filters join by AND; none without a join
 */
public record Origin(String value, Set<String> conditions, Set<String> filter) {
  /** Whether branches have only come or gone. */
  public static boolean areNested(List<Origin> one, List<Origin> other) {
    if (one.size() > other.size()) {
      return areNested(other, one);
    }
    List<Origin> unmatched = new ArrayList<>(other);
    for (Origin origin : one) {
      Optional<Origin> match = unmatched.stream().filter(origin::isLike).findFirst();
      if (match.isEmpty()) {
        return false;
      }
      unmatched.remove(match.get());
    }
    return true;
  }

  /** A condition may come or go, but none may take another's place. */
  private boolean isLike(Origin other) {
    return value.equals(other.value) && (isWithin(other) || other.isWithin(this));
  }

  private boolean isWithin(Origin other) {
    return other.conditions.containsAll(conditions) && other.filter.containsAll(filter);
  }
}
